package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.allSucceed;
import static dev.baton.transfer.Outcomes.soon;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.HostBuffer;
import dev.baton.device.binding.Library;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.mapped.MappedCarrier;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Connections;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.ReadQueue;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.SignalPool;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Transfers between the two devices of testdata/gpu-double, through HIP's real bindings. */
@EnabledOnOs(value = OS.LINUX, architectures = "amd64")
@Tag("slow")
class RocmTest {
  private static final Path ROOT = Path.of(System.getProperty("baton.root"));
  private static final String BUILT = ROOT + "/target/gpu-double";
  private static final Map<String, String> DOUBLE =
      Map.of("BATON_ROCM_LIB", BUILT, "XDG_CACHE_HOME", BUILT);

  private static Library.Function currentDevice;

  @AutoClose private final Device first = Devices.open(DeviceKind.ROCM, 0, DOUBLE);
  @AutoClose private final Device second = Devices.open(DeviceKind.ROCM, 1, DOUBLE);
  private RocmIpcDriver lastDriver;

  @BeforeAll
  static void buildTheDouble() throws Exception {
    assertThat(new ProcessBuilder("make", "-sC", ROOT + "/testdata/gpu-double").start().waitFor())
        .isZero();
    currentDevice =
        Library.load(BUILT + "/double.so")
            .orElseThrow()
            .function("hipGetDevice", Integer::toString, ADDRESS);
  }

  @Test
  void anotherProcesssMemoryIsMappedOrStagedAndAUcxWithoutRocmIsNamed() throws IOException {
    Needs.library(Provider.UCX);
    try (Peer owner = new Launch(Provider.UCX).on(DeviceKind.ROCM).environment(DOUBLE).start()) {
      assertThat(read(owner, TransferPath.MAPPED).transport()).isEqualTo("rocm_ipc");

      LinkReport staged = read(owner, TransferPath.DIRECT, TransferPath.STAGED);
      assertThat(staged.transport()).isEqualTo("shm");
      assertThat(staged.fallbackReason()).contains("no module for ROCM memory");
    }
  }

  /** On one card, each piece waits for a turn of the other process. */
  @Test
  void aLongPromptIsOnePieceOnlyIfItsOwnerIsOnTheSameCard() throws IOException {
    Needs.library(Provider.UCX);
    try (Peer owner = new Launch(Provider.UCX).on(DeviceKind.ROCM).environment(DOUBLE).start()) {
      assertThat(pieceBytes(owner, first)).isEqualTo(4L << 30);
      assertThat(pieceBytes(owner, second)).isEqualTo(256L << 20);
    }
  }

  /** Neither provider's UCX can register this memory, and {@code cma} stands in for the card. */
  @ParameterizedTest
  @EnumSource(names = {"UCX", "NIXL"})
  void memoryThatDoesNotRegisterIsStillStagedOneSidedly(Provider provider) throws IOException {
    Needs.library(provider);
    Launch launch =
        new Launch(provider)
            .on(DeviceKind.ROCM)
            .environment(DOUBLE)
            .environment(Map.of("UCX_TLS", "cma"));
    try (Peer owner = launch.start();
        Peer reader = launch.start()) {
      assertThat(reader.readFrom(owner.card()))
          .contains("path=staged, transport=cma", "path=direct, fault=no_", "ROCM memory");
    }
  }

  @Test
  void aFailedIpcHandleGetsHipsCure() {
    Buffer unshared =
        (Buffer)
            Proxy.newProxyInstance(
                Buffer.class.getClassLoader(),
                new Class<?>[] {Buffer.class},
                (_, method, _) -> {
                  if (method.getName().equals("export")) {
                    throw new DeviceException("hipIpcGetMemHandle failed: invalid argument");
                  }
                  return first;
                });
    try (HostBuffer ring = new HostDevice().allocate(1)) {
      Regions regions = new Regions(unshared, unshared, ring);
      Offer offer =
          new MappedCarrier(Provider.UCX, regions, new SignalPool(2), Place.here()).memoryOffer();

      assertThatThrownBy(offer::accept)
          .hasMessageContainingAll("hipIpcGetMemHandle", "HSA_ENABLE_IPC_MODE_LEGACY")
          .hasMessageNotContaining("memfd_create");
    }
  }

  @Test
  void withoutPeerErrorHandlingALinkIsStagedAndNamesTheCure() {
    try (Node owner = node(0, false);
        Node reader = node(1, false)) {
      Link link = reader.connect(owner.card());

      assertThat(link.report().path()).isEqualTo(TransferPath.STAGED);
      assertThat(link.report().rejections().getFirst().fault())
          .isEqualTo(Fault.PEER_ERROR_HANDLING);
      assertThat(link.report().fallbackReason())
          .contains("rocm_ipc lacks peer error handling; needs UCX 1.23 or newer");
      assertThat(reader.readsAll(link)).isTrue();
    }
  }

  /** HIP refuses a handle of the same process, and UCX would abort where it could not attach. */
  @Test
  void memoryThatHipCannotOpenIsNotGivenToUcx() {
    try (Node owner = node(0, true);
        Node reader = node(1, true, TransferPath.MAPPED)) {
      Link link = reader.connect(owner.card());

      assertThat(link.report().path()).isEqualTo(TransferPath.STAGED);
      assertThat(lastDriver.copies).hasValue(0);
    }
  }

  @Test
  void withItALinkIsDirectOverRocmIpc() {
    try (Node owner = node(0, true);
        Node reader = node(1, true)) {
      Link link = reader.connect(owner.card());

      assertThat(link.report().path()).isEqualTo(TransferPath.DIRECT);
      assertThat(link.report().transport()).isEqualTo("rocm_ipc");
      assertThat(link.report().rejections()).isEmpty();
      assertThat(reader.readsAll(link)).isTrue();
    }
  }

  /** Three peers could hold 1.5 times the pool. Each read's end makes the other device current. */
  @Test
  void tenThousandCopiesOfManyRequestsSucceedUnderTheCapWhateverFollowsThem() {
    try (Node a = node(0, true);
        Node b = node(0, true);
        Node c = node(0, true);
        Node reader = node(1, true)) {
      List<Link> links =
          List.of(a, b, c).stream().map(owner -> reader.connect(owner.card())).toList();
      List<Range> ranges =
          IntStream.range(0, 10_000)
              .mapToObj(i -> new Range((10_000 - i) * 2048L, i * 2048L, 2048))
              .toList();
      int probes = lastDriver.copies.get();
      lastDriver.stalled = true;

      List<CompletableFuture<Void>> reads =
          IntStream.range(0, 100)
              .mapToObj(i ->
                  links
                      .get(i % 3)
                      .read(RangeList.of(ranges.subList(100 * i, 100 * i + 100)))
                      .thenRun(first::makeCurrent))
              .toList();
      try {
        soon().until(() -> lastDriver.most.get() >= RocmIpcDriver.SIGNALS * 7 / 8);
      } finally {
        lastDriver.stalled = false;
      }

      allSucceed(reads);
      assertThat(reader.memory().firstWrongByte(ranges)).isEqualTo(-1);
      assertThat(lastDriver.copies).hasValue(probes + ranges.size());
      assertThat(links).allMatch(link -> link.report().path() == TransferPath.DIRECT);
    }
  }

  private static long pieceBytes(Peer owner, Device reader) throws IOException {
    try (Buffer memory = reader.allocate(Memory.BYTES);
        HostBuffer ring = new HostDevice().allocate(1);
        SocketChannel lifeline = Connections.newChannel()) {
      Session session = new Session(lifeline, Card.parse(owner.card()), Encryption.BEYOND_LOOPBACK);
      Regions regions = new Regions(memory, memory, ring);
      ReadQueue reads =
          new MappedCarrier(Provider.UCX, regions, new SignalPool(2), Place.here())
              .open(session)
              .reads();
      reads.close(new TransferException(Fault.CLOSED, "the test has ended"));
      session.awaitThreads();
      return reads.maxPieceBytes();
    }
  }

  private LinkReport read(Peer owner, TransferPath... paths) {
    TransferSettings settings =
        Way.loopback(Provider.UCX).withPaths(paths[0], paths[paths.length - 1]);
    try (Node reader = Node.open(settings, second.allocate(Memory.BYTES))) {
      Link link = reader.connect(owner.card());
      assertThat(reader.readsAll(link)).isTrue();
      return link.report();
    }
  }

  private Node node(int index, boolean peerErrorHandling) {
    return node(index, peerErrorHandling, TransferPath.DIRECT);
  }

  /** An owner on device 0 or a reader on device 1, which asks for more signals than there are. */
  private Node node(int index, boolean peerErrorHandling, TransferPath fastest) {
    Memory memory = new Memory((index == 0 ? first : second).allocate(Memory.BYTES));
    if (index == 0) {
      memory.fill();
    } else {
      memory.clear(Memory.BYTES);
    }
    TransferSettings settings =
        Way.loopback(Provider.UCX)
            .withPaths(fastest, TransferPath.STAGED)
            .withSignals(4 * RocmIpcDriver.SIGNALS);
    Runnable requireCurrent =
        () -> {
          if (Library.intResult(currentDevice::call) != index) {
            throw new TransferException(Fault.PATH_FAILED, "an illegal memory access");
          }
        };
    return new Node(
        memory,
        new RegisteredMemory(
            settings,
            memory.buffer(),
            regions -> lastDriver = new RocmIpcDriver(regions, peerErrorHandling, requireCurrent)));
  }
}
