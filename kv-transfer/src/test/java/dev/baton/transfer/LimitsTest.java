package dev.baton.transfer;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A container's usual limits: 8 MiB of /dev/shm, and 64 KiB of locked memory. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class LimitsTest {
  @AutoClose private Sandbox sandbox;

  @BeforeEach
  void enter() throws IOException, InterruptedException {
    Needs.library(Provider.UCX);
    sandbox = new Sandbox();
    sandbox.run("mount -t tmpfs -o size=8m none /dev/shm");
  }

  @Test
  void everyPathWorksWithinThem() throws IOException, InterruptedException {
    try (Peer owner = launch().start()) {
      for (Way way : List.of(Way.MAPPED, Way.DIRECT, Way.STAGED_ONE_SIDED)) {
        Map<String, String> environment = way.environment(DeviceKind.CPU);
        try (Peer reader = launch().forcing(way.path).environment(environment).start()) {
          assertThat(reader.readFrom(owner.card()))
              .contains("path=" + way.path + ",")
              .doesNotContain("transport=socket");
          assertThat(reader.proc("limits")).containsPattern("locked memory +65536");
          assertThat(sharedKibUsed()).isLessThan(1024);
        }
      }
    }
    assertThat(sharedKibUsed()).as("left by killed processes").isZero();
  }

  @Test
  @Timeout(value = 15, unit = TimeUnit.MINUTES)
  void stagingFiftyGibThroughOneRingLeavesMemoryFlat() throws IOException, InterruptedException {
    try (Peer owner = launchWithFixedHeap().start();
        Peer reader = launchWithFixedHeap().forcing(TransferPath.STAGED).start()) {
      reader.readFrom(owner.card());
      repeat(reader, 2);
      long ownerKib = residentKib(owner);
      long readerKib = residentKib(reader);

      String report = repeat(reader, 48);

      assertThat(report).contains("transport=shm", "bytes=" + ((50L << 30) + Memory.BYTES));
      assertThat(residentKib(owner) - ownerKib).isLessThan(16 << 10);
      assertThat(residentKib(reader) - readerKib).isLessThan(16 << 10);
      assertThat(sharedKibUsed()).isLessThan(1024);
      IO.println(
          "Resident KiB gained: %s by the owner, %s by the reader. %s"
              .formatted(residentKib(owner) - ownerKib, residentKib(reader) - readerKib, report));
    }
  }

  private int sharedKibUsed() throws IOException, InterruptedException {
    return Integer.parseInt(sandbox.run("df --output=used /dev/shm | tail -1").strip());
  }

  private Launch launch() {
    return new Launch(Provider.UCX).under(sandbox.entrance()).after("ulimit -l 64");
  }

  /** With its heap resident from the start, and large blocks given back, growth is a leak. */
  private Launch launchWithFixedHeap() {
    return launch()
        .options("-Xms96m", "-Xmx96m", "-XX:+AlwaysPreTouch")
        .environment(Map.of("MALLOC_MMAP_THRESHOLD_", "131072"));
  }

  private static String repeat(Peer reader, long gib) throws IOException {
    return reader.ask("repeat " + (gib << 30) / Memory.BYTES);
  }

  private static long residentKib(Peer peer) throws IOException {
    var line = Pattern.compile("VmRSS:\\s+(\\d+)").matcher(peer.proc("status"));
    return Long.parseLong(line.results().findFirst().orElseThrow().group(1));
  }
}
