package dev.baton.transfer;

import static dev.baton.transfer.PathContract.PATIENCE;
import static dev.baton.transfer.PathContract.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
class FallbackTest {
  private final HostBuffer memory = new HostDevice().allocate(1 << 20);

  @AfterEach
  void free() {
    memory.close();
  }

  @ParameterizedTest
  @CsvSource({"UCX_TLS, tcp", "UCX_RNDV_THRESH, auto"})
  void aUsersVariableWinsAndEmulationIsNeverCalledDirect(String name, String value)
      throws IOException {
    Peer.assumeUcx();
    try (Transfer transfer = open(null);
        Peer reader = new Peer(Provider.UCX, Map.of(name, value))) {
      assertThat(reader.readFrom(transfer.card()))
          .contains("path=staged", "transport=socket", "tcp/lo", "allow cma");
      assertThat(reader.log()).contains("WARNING", "tcp/lo");
    }
  }

  @Test
  void aPeerWithoutCmaIsReadByStagingUnlessDirectIsDemanded() throws IOException {
    Peer.assumeUcx();
    try (Peer owner = new Peer(Provider.UCX, Map.of("UCX_TLS", "tcp"));
        Transfer lenient = open(null);
        Transfer strict = open(TransferPath.DIRECT)) {
      Link link = lenient.connect(owner.card()).join();

      assertThat(link.read(List.of(new Range(0, 0, 1 << 20)))).succeedsWithin(PATIENCE);
      assertThat(link.report().path()).isEqualTo(TransferPath.STAGED);
      assertThat(link.report().fallbackReason()).contains("tcp/lo", "UCX_TLS");
      assertFails(strict.connect(owner.card()), "tcp/lo");
    }
  }

  @Test
  void withoutUcxAProcessSaysSoAndBothEndsKnowWhy(@TempDir Path empty) throws IOException {
    Peer.assumeUcx();
    try (Transfer transfer = open(null);
        Peer bare = new Peer(Provider.UCX, Map.of("BATON_UCX_LIB", empty.toString()))) {
      assertThat(bare.log()).contains("WARNING", empty.toString());
      assertThat(bare.readFrom(transfer.card())).contains("path=staged", "BATON_UCX_LIB");
      assertThat(transfer.connect(bare.card()).join().report().fallbackReason())
          .contains("at the peer", "BATON_UCX_LIB");
    }
  }

  @Test
  void aPlatformWithoutJucxIsStaged() throws IOException {
    try (Peer arm = new Peer(Provider.UCX, Map.of(), "-Dpretend.arch=aarch64")) {
      assertThat(arm.readFrom(arm.card())).contains("path=staged", "no build for Linux on aarch64");
    }
  }

  @Test
  void theSocketProviderLoadsNoUcx() throws IOException {
    try (Peer peer = new Peer(Provider.SOCKET)) {
      assertThat(peer.readFrom(peer.card())).contains("path=staged", "the provider is socket");
      assertThat(peer.proc("maps")).doesNotContain("libuc", "libjucx");
    }
  }

  @Test
  void aRelocatedUcxIsUsedAloneThoughAnotherIsOnTheLibraryPath(@TempDir Path copy)
      throws IOException {
    Peer.assumeUcx();
    Path installed = Path.of(System.getenv("BATON_UCX_LIB"));
    Files.createDirectory(copy.resolve("ucx"));
    for (String name : List.of("libucm", "libucs", "libuct", "libucp", "ucx/libuct_cma")) {
      Files.copy(installed.resolve(name + ".so.0"), copy.resolve(name + ".so.0"));
    }
    var environment =
        Map.of("BATON_UCX_LIB", copy.toString(), "LD_LIBRARY_PATH", installed.toString());
    try (Transfer transfer = open(null);
        Peer reader = new Peer(Provider.UCX, environment)) {
      assertThat(reader.readFrom(transfer.card())).contains("transport=cma");
      Stream<String> ucx = reader.proc("maps").lines().filter(line -> line.contains("/libuc"));
      assertThat(ucx).isNotEmpty().allMatch(line -> line.contains(copy.toString()));
    }
  }

  @Test
  void aWildcardAddressIsRefusedSinceNoPeerCouldUseIt() {
    var settings = new TransferSettings(Provider.SOCKET, InetAddress.ofLiteral("0.0.0.0"), null);

    assertThatThrownBy(() -> Transfer.open(settings, memory)).hasMessageContaining("0.0.0.0");
  }

  private Transfer open(TransferPath path) {
    return Transfer.open(
        new TransferSettings(Provider.UCX, InetAddress.getLoopbackAddress(), path), memory);
  }
}
