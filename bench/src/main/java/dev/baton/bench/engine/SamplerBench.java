package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.device.Buffer;
import dev.baton.device.Gpu;
import dev.baton.device.Graph;
import dev.baton.device.Stream;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.gpu.sampling.GpuSampler;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** The GPU's time for a draw with top-k and top-p, as one of many in a graph. */
final class SamplerBench {
  /** Qwen's. */
  private static final int VOCABULARY = 151_936;

  private static final int ROWS = 64;
  private static final double LOGIT_DEVIATION = 3;
  private static final int DRAWS_A_GRAPH = 100;
  private static final int ROUNDS = 5;

  private SamplerBench() {}

  static List<Report.Row> run(Gpu gpu) {
    SplittableRandom random = new SplittableRandom(0);
    try (GpuSampler sampler = new GpuSampler(gpu, VOCABULARY, ROWS);
        Stream stream = gpu.newStream();
        Buffer logits = gpu.allocate((long) ROWS * VOCABULARY * Float.BYTES);
        Buffer draws = gpu.allocate(ROWS * GpuSampler.DRAW_BYTES);
        Buffer picks = gpu.allocate(ROWS * Integer.BYTES)) {
      fill(stream, logits, out -> out.putFloat((float) random.nextGaussian(0, LOGIT_DEVIATION)));
      fill(
          stream,
          draws,
          out -> GpuSampler.put(new SamplingParams(1, 50, 0.9f, random.nextDouble()), out));
      return IntStream.of(1, ROWS)
          .mapToObj(rows -> {
            Runnable draw =
                () ->
                    sampler.queue(stream, draws.address(), logits.address(), picks.address(), rows);
            return Report.Row.median(
                "top-k 50 with top-p, batch " + rows, micros(gpu, stream, draw), "us");
          })
          .toList();
    }
  }

  private static double[] micros(Gpu gpu, Stream stream, Runnable draw) {
    try (Graph graph =
        gpu.capture(stream, () -> IntStream.range(0, DRAWS_A_GRAPH).forEach(_ -> draw.run()))) {
      replayMicros(graph, stream);
      return DoubleStream.generate(() -> replayMicros(graph, stream) / DRAWS_A_GRAPH)
          .limit(ROUNDS)
          .toArray();
    }
  }

  private static double replayMicros(Graph graph, Stream stream) {
    long start = System.nanoTime();
    graph.replay();
    stream.synchronize();
    return (System.nanoTime() - start) / 1e3;
  }

  private static void fill(Stream stream, Buffer target, Consumer<ByteBuffer> next) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment content = arena.allocate(target.bytes());
      ByteBuffer out = content.asByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
      while (out.hasRemaining()) {
        next.accept(out);
      }
      stream.upload(content, target, 0);
      stream.synchronize();
    }
  }
}
