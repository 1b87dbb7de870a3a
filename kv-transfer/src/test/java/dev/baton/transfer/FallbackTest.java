package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.fails;
import static dev.baton.transfer.Provider.SOCKET;
import static dev.baton.transfer.Provider.UCX;
import static dev.baton.transfer.TransferPath.DIRECT;
import static dev.baton.transfer.TransferPath.MAPPED;
import static dev.baton.transfer.TransferPath.STAGED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Takes capabilities away from real UCX. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class FallbackTest {
  @AutoClose private static Node owner;

  @BeforeAll
  static void openOwner() {
    Needs.library(UCX);
    owner = Node.owner(UCX);
  }

  @Test
  void aUsersListOfTransportsWinsAndBothEndsNameIt() throws IOException {
    try (Peer peer = new Launch(UCX).environment(Map.of("UCX_TLS", "tcp")).start();
        Node lenient = Node.open(Way.loopback(UCX));
        Node strict = Node.open(Way.loopback(UCX).requiring(DIRECT))) {
      assertThat(peer.readFrom(owner.card())).contains("transport=socket", "UCX_TLS here");
      assertThat(peer.log()).contains("WARNING", "which is slower");
      assertThat(peer.ask("status")).contains("UCX_TLS=tcp");

      Link link = lenient.connect(peer.card());
      assertThat(lenient.readsAll(link)).isTrue();
      assertThat(link.report().path()).isEqualTo(STAGED);
      assertThat(link.report().fallbackReason()).contains("UCX_TLS at the peer");

      assertThat(fails(strict.transfer().connect(peer.card()), Fault.NO_PATH).rejections())
          .extracting(Rejection::path, Rejection::fault)
          .containsExactly(tuple(MAPPED, Fault.UCX_SETTING), tuple(DIRECT, Fault.UCX_SETTING));
    }
  }

  @Test
  void emulationIsNeverCalledDirectWhenPeerErrorHandlingDropsTheTransport() throws IOException {
    var environment = Map.of("UCX_RNDV_THRESH", "auto", "UCX_TLS", "cma,tcp");
    try (Peer reader = new Launch(UCX).environment(environment).start()) {
      assertThat(reader.readFrom(owner.card()))
          .contains("path=staged, transport=socket", "fault=peer_error_handling", "emulation");
      assertThat(reader.log()).contains("WARNING", "UCX_RNDV_THRESH set here");
    }
  }

  @Test
  void withoutUcxAProcessSaysSoAndStillMaps(@TempDir Path empty) throws IOException {
    try (Peer bare = new Launch(UCX).environment(Map.of("BATON_UCX_LIB", "" + empty)).start();
        Node reader = Node.open(Way.loopback(UCX).withPaths(DIRECT, STAGED))) {
      assertThat(bare.log()).contains("WARNING", empty.toString());
      assertThat(bare.readFrom(owner.card())).contains("path=mapped");

      LinkReport report = reader.connect(bare.card()).report();
      assertThat(report.rejections()).extracting(Rejection::fault).containsOnly(Fault.NO_LIBRARY);
      assertThat(report.fallbackReason()).contains("at the peer", "BATON_UCX_LIB");
    }
  }

  @Test
  void aPlatformWithoutJucxSaysSoAndStillMaps() throws IOException {
    try (Peer arm = new Launch(UCX).options("-Dpretend.arch=aarch64").start()) {
      assertThat(arm.log()).contains("no build for Linux on aarch64");
      assertThat(arm.readFrom(owner.card())).contains("path=mapped");
    }
  }

  @Test
  void theSocketProviderLoadsNoUcxAndMeetsAnyOtherOnASocket() throws IOException {
    try (Peer peer = new Launch(SOCKET).start();
        Node reader = Node.open(Way.loopback(UCX))) {
      assertThat(peer.readFrom(owner.card())).contains("transport=socket", "provider is socket");
      assertThat(peer.proc("maps")).doesNotContain("libuc", "libjucx");

      Link link = reader.connect(peer.card());
      assertThat(reader.readsAll(link)).isTrue();
      assertThat(link.report().rejections())
          .extracting(Rejection::fault)
          .containsOnly(Fault.PROVIDER);
    }
  }

  @Test
  void aRelocatedUcxIsUsedAloneThoughAnotherIsOnTheLibraryPath(@TempDir Path copy)
      throws IOException {
    Path installed = Path.of(System.getenv("BATON_UCX_LIB"));
    Files.createDirectory(copy.resolve("ucx"));
    for (String name : List.of("libucm", "libucs", "libuct", "libucp", "ucx/libuct_cma")) {
      Files.copy(installed.resolve(name + ".so.0"), copy.resolve(name + ".so.0"));
    }
    var environment =
        Map.of("BATON_UCX_LIB", copy.toString(), "LD_LIBRARY_PATH", installed.toString());
    try (Peer reader = new Launch(UCX).forcing(DIRECT).environment(environment).start()) {
      assertThat(reader.readFrom(owner.card())).contains("transport=cma");
      Stream<String> ucx = reader.proc("maps").lines().filter(line -> line.contains("/libuc"));
      assertThat(ucx).isNotEmpty().allMatch(line -> line.contains(copy.toString()));
    }
  }

  @Test
  void mappedAndDirectReadsOfAnySizeNeedNothingOfTheOwner() throws Exception {
    List<Range> ranges =
        List.of(new Range(9, 0, 1), new Range(77, 8, 300), new Range(5, 4096, 8 << 20));
    try (Peer frozen = new Launch(UCX).start()) {
      for (TransferPath path : List.of(MAPPED, DIRECT)) {
        try (Node reader = Node.reader(UCX, path)) {
          Link link = reader.connect(frozen.card());
          try (var _ = frozen.freeze()) {
            Outcomes.succeeds(link.read(RangeList.of(ranges)));
          }
          assertThat(reader.memory().firstWrongByte(ranges)).isEqualTo(-1);
        }
      }
    }
  }

  @Test
  void theJvmKeepsItsOwnSignalsBesideUcx() throws IOException, InterruptedException {
    Launch compiled = new Launch(UCX).forcing(DIRECT).options("-XX:TieredStopAtLevel=4");
    try (Peer reader = compiled.start()) {
      assertThat(reader.readFrom(owner.card())).contains("transport=cma");

      assertThat(reader.ask("churn")).as("null pointers caught").isEqualTo("20");

      assertThat(reader.ask("repeat 1")).contains("transport=cma");
      reader.quit();
    }
  }
}
