package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.peer.Card;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What a process with real UCX in it leaves open to other users and hosts. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class ExposureTest {
  private static final String TCP_LISTEN = "0A";

  @Tag("slow")
  @ParameterizedTest
  @EnumSource(names = {"UCX", "NIXL"})
  void directReadsNeedNoPortButTheCardsEvenIfTheUserListsTcp(Provider provider) throws IOException {
    assertClosed(provider, DeviceKind.CPU, "sm,tcp");
  }

  @Tag("gpu")
  @ParameterizedTest
  @EnumSource(names = {"UCX", "NIXL"})
  void norDoThoseOfGpuMemory(Provider provider) throws IOException {
    Needs.device(Needs.GPU);
    assertClosed(provider, Needs.GPU, Needs.GPU.name().toLowerCase(Locale.ROOT) + ",tcp");
  }

  private static void assertClosed(Provider provider, DeviceKind kind, String transports)
      throws IOException {
    Needs.library(provider);
    String direct = "transport=" + Way.DIRECT.transport(kind);
    Launch launch = new Launch(provider).on(kind).forcing(TransferPath.DIRECT);
    var recipe = Map.of("UCX_TLS", transports, "UCX_NET_DEVICES", "lo");
    try (Peer plain = launch.start();
        Peer tuned = launch.environment(recipe).start()) {
      plain.card();
      List<String> before = sharedWithPeers(plain);
      assertThat(tuned.readFrom(plain.card())).contains(direct);
      // Closing such an endpoint would unmap a reader's GPU memory under the owner's own reads.
      assertThat(sharedWithPeers(plain)).as("an endpoint back to the reader").isEqualTo(before);
      assertThat(plain.readFrom(tuned.card())).contains(direct);

      for (Peer peer : List.of(plain, tuned)) {
        assertThat(ports(peer)).containsExactly(Card.parse(peer.card()).address().getPort());
        assertSharesMemoryOnlyWithItsUser(peer);
      }
      assertThat(plain.log()).doesNotContain("WARN", "ERROR");
      assertThat(tuned.log()).contains("UCX_TLS allows tcp, but Baton keeps that off");

      plain.ask("close");
      assertThat(tuned.ask("repeat 1")).contains(direct, "rejections=[]");
    }
  }

  private static List<String> sharedWithPeers(Peer peer) throws IOException {
    return peer.proc("maps").lines().filter(line -> line.contains("/dev/shm/")).toList();
  }

  /** A file that has no name cannot outlive a killed process either. */
  private static void assertSharesMemoryOnlyWithItsUser(Peer peer) throws IOException {
    assertThat(peer.proc("maps")).doesNotContain("/SYSV");
    for (Map.Entry<Path, String> file : Holdings.descriptors(peer.pid()).entrySet()) {
      if (file.getValue().startsWith("/dev/shm/")) {
        assertThat(file.getValue()).endsWith("(deleted)");
        assertThat(Files.getPosixFilePermissions(file.getKey()))
            .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.size(file.getKey())).isLessThan(1 << 20);
      }
    }
  }

  /** Its listening TCP sockets, and all of its UDP sockets. */
  private static List<Integer> ports(Peer peer) throws IOException {
    var held = Holdings.descriptors(peer.pid()).values();
    List<Integer> ports = new ArrayList<>();
    for (String table : List.of("tcp", "tcp6", "udp", "udp6")) {
      if (Files.exists(Path.of("/proc/net", table))) {
        peer.proc("net/" + table)
            .lines()
            .map(line -> line.strip().split("\\s+", -1))
            .filter(row -> held.contains("socket:[" + row[9] + "]"))
            .filter(row -> table.startsWith("udp") || row[3].equals(TCP_LISTEN))
            .forEach(row -> ports.add(Integer.parseInt(row[1].split(":", -1)[1], 16)));
      }
    }
    return ports;
  }
}
