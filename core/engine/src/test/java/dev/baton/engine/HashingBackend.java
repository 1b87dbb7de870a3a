package dev.baton.engine;

import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Penalties;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Logprobs;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * A model whose next token is a hash of its whole context, whatever its windows. A slice reads all
 * that it may see through its tables, and fails if any of that belongs to another text.
 */
final class HashingBackend implements Backend {
  static final int BLOCK_SIZE = 4;
  static final int VOCABULARY = 1000;

  /** The slice lengths of each pass so far. */
  final List<List<Integer>> passes = new ArrayList<>();

  Runnable duringPass = () -> {};

  /** {@code hash} covers the text up to this position. */
  private record Slot(int position, int token, int hash) {}

  private final KvLayout layout;

  /** By group, block and position in the block. */
  private final Slot[][][] slots;

  HashingBackend(int blocks) {
    this(List.of(group(null, blocks)));
  }

  HashingBackend(List<KvGroup> groups) {
    layout = new KvLayout("ints", BLOCK_SIZE, groups);
    slots =
        groups.stream().map(group -> new Slot[group.blocks()][BLOCK_SIZE]).toArray(Slot[][][]::new);
  }

  static KvGroup group(Integer window, int blocks) {
    return new KvGroup(window, BLOCK_SIZE * Integer.BYTES, blocks);
  }

  /** Writes the text's KV into these blocks, as a transfer would. */
  void fill(int[] text, BlockRun run) {
    int hash = 1;
    for (int at = 0; at < Math.min(text.length, run.end() * BLOCK_SIZE); at++) {
      hash = 31 * hash + text[at];
      if (at / BLOCK_SIZE >= run.first()) {
        slots[run.group()][run.block(at / BLOCK_SIZE)][at % BLOCK_SIZE] =
            new Slot(at, text[at], hash);
      }
    }
  }

  /** Copies those of the lent blocks that are among the reserved. */
  void copy(HashingBackend lender, BlockRun lent, BlockRun reserved) {
    for (int number = Math.max(lent.first(), reserved.first()); number < lent.end(); number++) {
      slots[lent.group()][reserved.block(number)] =
          lender.slots[lent.group()][lent.block(number)].clone();
    }
  }

  @Override
  public KvLayout layout() {
    return layout;
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    passes.add(batch.stream().map(Slice::length).toList());
    duringPass.run();
    batch.forEach(layout::check);
    for (Slice slice : batch) {
      IntStream.range(0, slots.length).forEach(group -> write(slice, group));
    }
    for (Slice slice : batch) {
      IntStream.range(0, slots.length).forEach(group -> verify(slice, group));
    }
    List<Slice> drawing = batch.stream().filter(slice -> slice.draw() != null).toList();
    return rules -> {
      Samples samples = sample(drawing, rules);
      return () -> samples;
    };
  }

  /** Penalties make the pick depend on the tokens that they count, and a mask moves it on. */
  private Samples sample(List<Slice> drawing, List<LogitsRules> all) {
    int[] picks = drawing.stream().mapToInt(this::next).toArray();
    List<Logprobs> logprobs = new ArrayList<>();
    for (LogitsRules rules : all) {
      int pick = picks[rules.row()];
      if (rules.penalties() != null) {
        Penalties.History history = rules.penalties().history();
        pick += Arrays.stream(history.tokens(), 0, history.length()).sum();
        pick += Arrays.stream(rules.penalties().guesses()).sum();
      }
      picks[rules.row()] =
          IntStream.range(pick, pick + VOCABULARY)
              .map(id -> id % VOCABULARY)
              .filter(id -> rules.allowed() == null || rules.allowed().has(id))
              .findFirst()
              .orElse(0);
      if (rules.topLogprobs() != null) {
        logprobs.add(new Logprobs(-picks[rules.row()], List.of()));
      }
    }
    return new Samples(picks, logprobs, List.of());
  }

  private void write(Slice slice, int group) {
    int hash = slice.from() == 0 ? 1 : slot(slice, group, slice.from() - 1).hash;
    for (int at = slice.from(); at < slice.to(); at++) {
      hash = 31 * hash + slice.tokens()[at];
      block(slice, group, at)[at % BLOCK_SIZE] = new Slot(at, slice.tokens()[at], hash);
    }
  }

  private void verify(Slice slice, int group) {
    int first = BLOCK_SIZE * layout.groups().get(group).firstBlock(slice.from(), BLOCK_SIZE);
    int hash = slot(slice, 0, slice.to() - 1).hash;
    for (int at = slice.to() - 1; at >= first; at--) {
      Slot slot = slot(slice, group, at);
      int before = at > first ? slot(slice, group, at - 1).hash : 0;
      if (slot.position != at
          || slot.hash != hash
          || (at > first && hash != 31 * before + slot.token)) {
        throw new AssertionError("group %d has other KV at position %d".formatted(group, at));
      }
      hash = before;
    }
  }

  private int next(Slice slice) {
    int context = slot(slice, 0, slice.to() - 1).hash;
    return new SplittableRandom(context ^ Double.doubleToLongBits(slice.draw().uniform()))
        .nextInt(VOCABULARY);
  }

  private Slot slot(Slice slice, int group, int position) {
    return block(slice, group, position)[position % BLOCK_SIZE];
  }

  private Slot[] block(Slice slice, int group, int position) {
    return slots[group][slice.table(group)[position / BLOCK_SIZE]];
  }

  @Override
  public List<KvRegion> regions() {
    throw new UnsupportedOperationException();
  }

  @Override
  public void readLogits(int row, float[] target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void close() {}
}
