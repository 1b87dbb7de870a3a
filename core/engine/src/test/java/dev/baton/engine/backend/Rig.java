package dev.baton.engine.backend;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.engine.Backends;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A model on a device, with blocks handed out in no order and never taken back. */
public final class Rig implements AutoCloseable {
  public static final int MAX_BATCH_TOKENS = 512;
  public static final int MAX_SEQUENCES = 32;

  private static final int POOL_TOKENS = 16_384;

  /** A sequence's tokens, and its blocks in the first of the layout's groups. */
  public record Text(int[] tokens, int[] blocks, KvLayout layout) {
    public int length() {
      return tokens.length;
    }

    /** Groups get different tables, and what lies behind a window is gone from them. */
    public Slice slice(int from, int to, SamplingParams draw) {
      int[][] tables = new int[layout.groups().size()][blocks.length];
      for (int index = 0; index < tables.length; index++) {
        int first = layout.groups().get(index).firstBlock(from, layout.blockSize());
        for (int at = 0; at < blocks.length; at++) {
          tables[index][at] = at < first ? -1 : inGroup(index, blocks[at], layout);
        }
      }
      return new Slice(tokens, from, to, tables, draw);
    }
  }

  private final ModelConfig config;
  private final Weights weights;
  private final Backend backend;
  private final List<Integer> free;

  /** The device stays the caller's. */
  public Rig(Path folder, Device device, int blockSize, int threads) {
    this(ModelFolder.open(folder), device, blockSize, threads);
  }

  public Rig(ModelFolder model, Device device, int blockSize, int threads) {
    config = model.config();
    weights = model.mapWeights();
    int blocks = POOL_TOKENS / blockSize;
    backend =
        Backends.open(
            weights,
            device,
            new BackendSettings(
                    blockSize,
                    blocks,
                    0.9,
                    MAX_BATCH_TOKENS,
                    MAX_SEQUENCES,
                    config.maxPositions(),
                    threads)
                .withOneTable(blocks));
    free = IntStream.range(0, blocks).boxed().collect(Collectors.toCollection(ArrayList::new));
    Collections.shuffle(free, new Random(0));
  }

  public Backend backend() {
    return backend;
  }

  public Text place(int[] tokens) {
    int count = backend.layout().blocksFor(tokens.length);
    return new Text(
        tokens, IntStream.range(0, count).map(_ -> free.removeLast()).toArray(), backend.layout());
  }

  /** Tokens that depend only on the length. */
  public Text random(int length) {
    return place(new Random(length).ints(length, 0, config.vocabSize()).toArray());
  }

  /** Computes positions [0, to) alone. */
  public void prefill(Text text, int to) {
    for (int from = 0; from < to; from += MAX_BATCH_TOKENS) {
      backend.run(List.of(text.slice(from, Math.min(from + MAX_BATCH_TOKENS, to), null)));
    }
  }

  /** The logits that follow a text, computed alone and in as few passes as fit. */
  public float[] alone(Text text) {
    int from = Math.max(0, text.length() - MAX_BATCH_TOKENS);
    prefill(text, from);
    backend.run(List.of(text.slice(from, text.length(), SamplingParams.GREEDY)));
    return logits(0);
  }

  /** The logits that follow each text, computed in random chunks in random company. */
  public float[][] together(List<Text> texts, Random random) {
    float[][] results = new float[texts.size()][];
    int[] done = new int[texts.size()];
    while (IntStream.range(0, done.length).anyMatch(i -> results[i] == null)) {
      List<Slice> batch = new ArrayList<>();
      List<Integer> ending = new ArrayList<>();
      for (int i = 0; i < done.length; i++) {
        Text text = texts.get(i);
        int chunk = random.nextInt(random.nextBoolean() ? 3 : MAX_BATCH_TOKENS / done.length);
        int to = Math.min(done[i] + chunk, text.length());
        if (to > done[i]) {
          batch.add(text.slice(done[i], to, to == text.length() ? SamplingParams.GREEDY : null));
          done[i] = to;
          if (to == text.length()) {
            ending.add(i);
          }
        }
      }
      backend.run(batch);
      for (int row = 0; row < ending.size(); row++) {
        results[ending.get(row)] = logits(row);
      }
    }
    return results;
  }

  public float[] logits(int row) {
    float[] logits = new float[config.vocabSize()];
    backend.readLogits(row, logits);
    return logits;
  }

  public void copyBlock(int source, int target) {
    for (KvRegion region : backend.regions()) {
      Buffer pool = region.buffer();
      long bytes = region.blockBytes();
      try (Stream stream = pool.device().newStream()) {
        long from = inGroup(region.group(), source, backend.layout()) * bytes;
        long to = inGroup(region.group(), target, backend.layout()) * bytes;
        stream.copy(pool, from, pool, to, bytes);
        stream.synchronize();
      }
    }
  }

  private static int inGroup(int group, int block, KvLayout layout) {
    return (block + group) % layout.blocks();
  }

  public void fillPool(byte value) {
    backend.regions().forEach(region -> fill(region, value));
  }

  public static void fill(KvRegion region, byte value) {
    Buffer pool = region.buffer();
    try (HostBuffer bytes = pool.device().allocateStaging(pool.bytes());
        Stream stream = pool.device().newStream()) {
      stream.upload(bytes.segment().fill(value), pool, 0);
      stream.synchronize();
    }
  }

  @Override
  public void close() {
    backend.close();
    weights.close();
  }
}
