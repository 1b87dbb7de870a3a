package dev.baton.engine.cpu;

import dev.baton.model.Rope;
import dev.baton.model.block.CacheSpec;
import dev.baton.model.block.Heads;
import dev.baton.model.block.Norm;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The steps that work head by head. Layers that are alike share their angles and their scratch. */
final class AttentionSteps {
  private record Turn(Rope rope, int headDim, int firstPosition) {}

  private final Round round;
  private final List<KvPool> pools;
  private final int maxLength;
  private final Workspace space;
  private final Steps steps;
  private final Map<Turn, Rotary> rotaries = new HashMap<>();
  private final Map<Heads, Attention> attentions = new HashMap<>();

  AttentionSteps(Round round, List<KvPool> pools, int maxLength, Workspace space, Steps steps) {
    this.round = round;
    this.pools = pools;
    this.maxLength = maxLength;
    this.space = space;
    this.steps = steps;
  }

  /** Normalizes each head of the queries or the keys, if there is a norm, and turns it. */
  void rotate(Matrix matrix, Heads heads, Rope rope, @Nullable Norm norm) {
    int headDim = heads.cache().headDim();
    Rotary rotary =
        rotaries.computeIfAbsent(new Turn(rope, headDim, heads.firstPosition()), this::place);
    RmsNorm placed = norm == null ? null : RmsNorm.of(norm, space);
    steps.addForEachRow((row, worker) -> {
      for (int column = 0; column < matrix.columns(); column += headDim) {
        long head = matrix.at(row, column);
        if (placed != null) {
          placed.apply(head, head, worker);
        }
        rotary.rotate(row, head);
      }
    });
  }

  void store(Matrix keys, Matrix values, CacheSpec spec, int layer) {
    KvPool pool = poolOf(spec);
    int slot = pool.slotOf(layer);
    steps.addForEachRow((row, _) ->
        pool.store(
            round.table(row, pool.group()),
            round.position(row),
            slot,
            keys.row(row),
            values.row(row)));
  }

  void attend(Matrix queries, Heads heads, int layer) {
    KvPool pool = poolOf(heads.cache());
    int slot = pool.slotOf(layer);
    Attention attention =
        attentions.computeIfAbsent(
            heads, _ -> new Attention(heads, pool, maxLength, space.workers(), space.scratch()));
    steps.add(_ -> attention.run(round, slot, queries));
  }

  private Rotary place(Turn turn) {
    Rotary rotary = new Rotary(turn.rope, turn.headDim);
    steps.addForEachRow((row, _) -> rotary.place(row, round.position(row) - turn.firstPosition));
    return rotary;
  }

  private KvPool poolOf(CacheSpec spec) {
    return pools.stream().filter(pool -> pool.spec().equals(spec)).findAny().orElseThrow();
  }
}
