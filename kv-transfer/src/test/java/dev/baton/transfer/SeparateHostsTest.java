package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Two processes, each with its own network, IPC and PID namespaces, joined by a cable. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class SeparateHostsTest {
  @AutoClose private Sandbox sandbox;

  @BeforeEach
  void enter() throws IOException, InterruptedException {
    Needs.library(Provider.UCX);
    sandbox = new Sandbox();
  }

  @Test
  void twoContainersOnOneHostStageOverASocketAndBlameTheirPidNamespaces() throws IOException {
    try (Peer owner = startOwner("true");
        Peer reader = startReader(owner)) {
      String report = reader.readFrom(owner.card());

      assertThat(report)
          .contains(
              "path=staged, transport=socket",
              "path=mapped, fault=other_pid_namespace",
              "path=direct, fault=other_pid_namespace");
      assertThat(reader.log()).contains("WARNING", "another PID namespace");
    }
  }

  @Test
  void twoHostsStageOverASocketBlameTheLackOfRdmaAndNoticeACutCable(@TempDir Path folder)
      throws IOException, InterruptedException {
    Path boot = Files.writeString(folder.resolve("boot_id"), UUID.randomUUID() + "\n");
    try (Peer owner = startOwner("mount --bind '" + boot + "' /proc/sys/kernel/random/boot_id");
        Peer reader = startReader(owner)) {
      assertThat(reader.readFrom(owner.card()))
          .contains("path=staged, transport=socket", "path=direct, fault=no_rdma", "encrypted=true")
          .doesNotContain("path=mapped", "other_pid_namespace");
      reader.ask("flood");

      sandbox.run("ip link set near down");

      assertThat(reader.ask("ending")).isEqualTo("peer_frozen");
      reader.quit();
      owner.quit();
    }
  }

  /** The carrier comes up a moment after the link. */
  private Peer startOwner(String lastStep) throws IOException {
    String cable =
        """
        ip link add far type veth peer name near netns %1$s
        ip address add 10.0.0.2/24 dev far
        ip link set far up
        nsenter -t %1$s -n sh -ec 'ip address add 10.0.0.1/24 dev near; ip link set near up'
        until ip link show far | grep -q 'state UP'; do sleep 0.05; done
        until nsenter -t %1$s -n ip link show near | grep -q 'state UP'; do sleep 0.05; done\
        """
            .formatted(sandbox.pid());
    Launch launch = new Launch(Provider.UCX).under(sandbox.entrance()).under("unshare", "-n");
    return isolate(launch.after(cable), "10.0.0.2").after(lastStep).start();
  }

  private Peer startReader(Peer owner) throws IOException {
    owner.card(); // by then it has laid the cable
    return isolate(new Launch(Provider.UCX).under(sandbox.entrance()), "10.0.0.1").start();
  }

  /** The new sysfs shows this network's interfaces, and the host's RDMA cards are hidden. */
  private static Launch isolate(Launch launch, String address) {
    return launch
        .under("unshare", "--ipc", "--pid", "--kill-child", "--mount-proc")
        .after("mount -t sysfs sysfs /sys")
        .after("! [ -d /sys/class/infiniband ] || mount -t tmpfs none /sys/class/infiniband")
        .options("-Daddress=" + address);
  }
}
