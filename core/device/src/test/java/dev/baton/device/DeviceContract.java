package dev.baton.device;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.host.HostDevice;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every device promises of gathering, pinning and sharing. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class DeviceContract {
  private static final int BYTES = Exporter.BYTES;

  private final DeviceKind kind;
  private final Map<String, String> environment;
  private final byte[] content = Exporter.content();
  private final List<AutoCloseable> opened = new ArrayList<>();
  private Device device;
  private Buffer source;
  private Buffer target;
  private Gatherer gatherer;

  private record Run(int from, int to, int bytes) {}

  private record Runs(List<Run> runs) implements Copies {
    @Override
    public int count() {
      return runs.size();
    }

    @Override
    public long sourceOffset(int index) {
      return runs.get(index).from();
    }

    @Override
    public long targetOffset(int index) {
      return runs.get(index).to();
    }

    @Override
    public long bytes(int index) {
      return runs.get(index).bytes();
    }
  }

  DeviceContract(DeviceKind kind) {
    this(kind, System.getenv());
  }

  DeviceContract(DeviceKind kind, Map<String, String> environment) {
    this.kind = kind;
    this.environment = environment;
  }

  @BeforeAll
  void open() {
    device = Devices.open(kind, 0, environment);
    source = device.allocate(BYTES);
    target = device.allocate(BYTES);
    gatherer = device.newGatherer();
    opened.addAll(List.of(gatherer, target, source, device));
    Exporter.write(content, source);
  }

  @AfterAll
  void close() throws Exception {
    for (AutoCloseable part : opened) {
      part.close();
    }
  }

  /** Around a word, a tile and many tiles. */
  @ParameterizedTest
  @ValueSource(ints = {1, 15, 16, 17, 4095, 32_767, 32_768, 32_785, 1 << 20, (1 << 20) + 1})
  void gathersAtEveryAlignmentAndWritesNothingElse(int bytes) {
    int stride = (bytes + 63) / 32 * 32;
    int[][] skews = {{0, 0}, {16, 16}, {1, 1}, {0, 3}, {8, 0}, {4, 8}};
    List<Run> runs = new ArrayList<>();
    for (int[] skew : skews) {
      runs.add(new Run(64 * runs.size() + skew[0], stride * runs.size() + skew[1], bytes));
    }

    assertGathers(source, runs);
  }

  /** Around the first launch and the size of the table. */
  @ParameterizedTest
  @ValueSource(ints = {0, 2048, 2049, 16_384, 16_385, 40_000})
  void gathersAnyNumberOfRunsWithALongOneAmongThem(int count) {
    Random random = new Random(count);
    List<Run> runs = new ArrayList<>();
    for (int to = 0; runs.size() < count; to += runs.getLast().bytes() + random.nextInt(2)) {
      int bytes = runs.size() == count / 2 ? 900_001 : 1 + random.nextInt(200);
      runs.add(new Run(random.nextInt(BYTES - bytes), to, bytes));
    }

    assertGathers(source, runs);
  }

  @Test
  void aRunPastEitherEndIsRefusedAndTheGathererGoesOn() {
    for (Run run : List.of(new Run(BYTES - 1, 0, 2), new Run(0, BYTES - 1, 2), new Run(-1, 0, 2))) {
      assertThatThrownBy(() -> gatherer.gather(source, target, new Runs(List.of(run))))
          .isInstanceOf(IndexOutOfBoundsException.class);
    }
    assertGathers(source, List.of(new Run(0, 0, BYTES)));
  }

  @Test
  void hostMemoryCanBePinnedCopiedToAndPinnedAgain() {
    try (HostBuffer host = new HostDevice().allocate(BYTES);
        Stream stream = device.newStream()) {
      for (int round = 0; round < 2; round++) {
        host.segment().fill((byte) 0);
        try (Pin _ = device.pin(host)) {
          stream.download(source, 0, host.segment());
          stream.synchronize();
        }
        assertThat(host.segment().mismatch(MemorySegment.ofArray(content))).isEqualTo(-1);
      }
    }
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anotherProcesssMemoryCanBeMappedTwiceAndAMappingOutlivesItsOwner() throws IOException {
    ProcessBuilder exporter =
        new ProcessBuilder(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            Exporter.class.getName(),
            kind.name());
    exporter.environment().putAll(environment);
    Process owner = exporter.start();
    try {
      byte[] handle = HexFormat.of().parseHex(owner.inputReader(UTF_8).readLine());
      try (Buffer mapped = device.map(handle, BYTES)) {
        device.map(handle, BYTES).close();
        assertGathers(mapped, List.of(new Run(0, 0, BYTES)));

        owner.destroyForcibly().onExit().join();

        assertGathers(mapped, List.of(new Run(5, 9, BYTES - 9)));
      }
    } finally {
      owner.destroyForcibly();
    }
  }

  @Test
  void whatIsNoHandleIsNotMappedAndStagingMemoryIsNotExported() {
    assertThatThrownBy(() -> device.map("no handle".getBytes(UTF_8), 1))
        .isInstanceOf(DeviceException.class)
        .hasMessageContaining("handle");
    try (HostBuffer staging = device.allocateStaging(4096)) {
      assertThatThrownBy(staging::export).isInstanceOf(DeviceException.class);
    }
  }

  private void assertGathers(Buffer from, List<Run> runs) {
    byte[] expected = new byte[BYTES];
    Exporter.write(expected, target);
    runs.forEach(run -> System.arraycopy(content, run.from(), expected, run.to(), run.bytes()));

    gatherer.gather(from, target, new Runs(runs));

    try (Arena arena = Arena.ofConfined();
        Stream stream = device.newStream()) {
      MemorySegment actual = arena.allocate(BYTES);
      stream.download(target, 0, actual);
      stream.synchronize();
      assertThat(Arrays.mismatch(actual.toArray(JAVA_BYTE), expected))
          .as("the first wrong byte")
          .isEqualTo(-1);
    }
  }
}
