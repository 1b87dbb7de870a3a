package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.Logits;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.PendingSamples;
import dev.baton.engine.backend.Rig;
import dev.baton.engine.backend.Rig.Text;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Slice;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GraphsTest {
  @ParameterizedTest
  @ValueSource(strings = {"gemma3", "granitemoe"})
  void poisonedPaddingChangesNothingOnTheDouble(String model) {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1)) {
      assertPoisonChangesNothing(gpu, DoubledBackendTest.folder(model), 7, 16);
    }
  }

  @Tag("gpu")
  @ParameterizedTest
  @ValueSource(strings = {"llama3", "qwen3", "gemma3", "qwen3_moe"})
  void poisonedPaddingChangesNothingOverAThousandReplays(String model) {
    Assumptions.assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    try (Device gpu = Devices.open(Devices.best(), 0)) {
      assertPoisonChangesNothing(gpu, DoubledBackendTest.folder(model), Rig.MAX_SEQUENCES, 1010);
    }
  }

  @Test
  void warmingUpCapturesEveryBucketAndWritesNoBlock() {
    ModelFolder model = ModelFolder.open(DoubledBackendTest.folder("qwen2"));
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1);
        Weights weights = model.mapWeights();
        Backend backend =
            Backends.open(weights, gpu, new BackendSettings(16, 2, 0.9, 9, 6, 32, 1));
        Stream stream = gpu.newStream();
        HostBuffer spoiled = gpu.allocateStaging(backend.regions().getFirst().buffer().bytes())) {
      stream.upload(spoiled.segment().fill((byte) 0xff), backend.regions().getFirst().buffer(), 0);
      stream.synchronize();
      backend.warmUp();

      assertThat(((GpuBackend) backend).stages().getFirst().graphs()).isEqualTo(4); // 1, 2, 4 and 6
      assertOnlyTheSlicesWereWritten(backend, List.of(), new int[0]);
    }
  }

  @Test
  void aPassThatFollowsAnotherTakesItsTokensFromIt() {
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 1);
        Rig rig = new Rig(DoubledBackendTest.folder("llama3"), gpu, 16, 1)) {
      AsyncBackend async = rig.backend().async().orElseThrow();
      List<Text> texts = List.of(rig.random(3), rig.random(4), rig.random(5));
      PendingSamples first =
          rig.backend()
              .forward(texts.stream().map(text -> text.slice(0, 2, SamplingParams.GREEDY)).toList())
              .sample(List.of());
      List<Slice> next =
          List.of(
              texts.getLast().slice(2, 3, SamplingParams.GREEDY),
              texts.getFirst().slice(2, 3, SamplingParams.GREEDY));
      PendingLogits second = async.follow(next, new int[] {2, 0});
      int[] picks = first.await().tokens();
      int[] ahead = second.sample(List.of()).await().tokens();
      float[][] logits = {rig.logits(0), rig.logits(1)};

      texts.getLast().tokens()[2] = picks[2];
      texts.getFirst().tokens()[2] = picks[0];
      assertThat(rig.backend().run(next)).isEqualTo(ahead);
      assertThat(new float[][] {rig.logits(0), rig.logits(1)}).isDeepEqualTo(logits);
    }
  }

  @Test
  void everyBatchOfSingleTokensHasABucketAndLongSlicesHaveNone() {
    Buckets buckets = new Buckets(140);
    assertThat(
            IntStream.rangeClosed(1, 140)
                .map(rows -> buckets.holding(Collections.nCopies(rows, slice(1))).orElseThrow())
                .distinct())
        .containsExactly(
            1, 2, 4, 8, 16, 24, 32, 40, 48, 56, 64, 72, 80, 88, 96, 104, 112, 120, 128, 140);
    assertThat(Buckets.of(new BackendSettings(16, 1, 1, 4096, 512, 16, 1)).all())
        .hasSize(35)
        .endsWith(448, 480, 512);
    assertThat(buckets.holding(List.of(slice(8), slice(1)))).hasValue(16);
    assertThat(buckets.holding(List.of(slice(9)))).isEmpty();
    assertThat(buckets.holding(Collections.nCopies(141, slice(1)))).isEmpty();
  }

  /** The same steps on two back ends give the same logits and the same pools, bit for bit. */
  private static void assertPoisonChangesNothing(Device gpu, Path model, int maxRows, int steps) {
    try (Rig clean = new Rig(model, gpu, 16, 1);
        Rig dirty = new Rig(model, gpu, 16, 1)) {
      List<Text> texts = IntStream.range(0, maxRows).mapToObj(i -> clean.random(400 + i)).toList();
      clean.fillPool((byte) 0xff);
      dirty.fillPool((byte) 0xff);
      int[] done = new int[maxRows];
      Random random = new Random(1);
      for (int step = 0; step < steps; step++) {
        List<Slice> batch = new ArrayList<>();
        for (int i = random.nextInt(maxRows); i < maxRows; i++) {
          int from = done[i]++ % texts.get(i).length();
          batch.add(texts.get(i).slice(from, from + 1, SamplingParams.GREEDY));
        }
        Poison.scratchOf(dirty.backend());
        assertThat(dirty.backend().run(batch)).isEqualTo(clean.backend().run(batch));
        int row = random.nextInt(batch.size());
        assertThat(Logits.distance(dirty.logits(row), clean.logits(row)))
            .as("step %d", step)
            .isZero();
      }
      assertThat(((GpuBackend) dirty.backend()).stages().getFirst().graphs()).isBetween(3, 7);
      assertOnlyTheSlicesWereWritten(dirty.backend(), texts, done);
    }
  }

  private static void assertOnlyTheSlicesWereWritten(
      Backend backend, List<Text> texts, int[] done) {
    for (KvRegion region : backend.regions()) {
      Set<Integer> written = new HashSet<>();
      for (int i = 0; i < done.length; i++) {
        Arrays.stream(texts.get(i).slice(0, 1, null).table(region.group()))
            .limit(backend.layout().blocksFor(done[i]))
            .forEach(written::add);
      }
      assertThat(writtenBlocks(region)).containsExactlyInAnyOrderElementsOf(written);
    }
  }

  private static List<Integer> writtenBlocks(KvRegion region) {
    try (Arena arena = Arena.ofConfined();
        Stream stream = region.buffer().device().newStream()) {
      MemorySegment pool = arena.allocate(region.buffer().bytes());
      MemorySegment untouched = arena.allocate(region.blockBytes()).fill((byte) 0xff);
      stream.download(region.buffer(), 0, pool);
      stream.synchronize();
      long bytes = region.blockBytes();
      return IntStream.range(0, (int) (pool.byteSize() / bytes))
          .filter(block -> pool.asSlice(block * bytes, bytes).mismatch(untouched) >= 0)
          .boxed()
          .toList();
    }
  }

  private static Slice slice(int length) {
    return new Slice(new int[0], 0, length, new int[0], null);
  }
}
