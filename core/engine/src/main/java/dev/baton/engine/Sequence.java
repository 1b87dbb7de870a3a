package dev.baton.engine;

import dev.baton.engine.backend.Draw;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.pool.BlockTable;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A job's tokens and blocks. Positions [0, computed) have KV, and [computed, length) await it. */
final class Sequence {
  private final Job job;
  private final BlockTable table;
  private final int blockSize;
  private final int maxLength;
  private final Instant submitted;
  private int[] tokens;
  private int length;
  private int computed;
  private int announcedBlocks;
  private boolean begun;
  private boolean decoding;

  Sequence(Job job, BlockTable table, int blockSize, int maxModelLength, Instant submitted) {
    this.job = job;
    this.table = table;
    this.blockSize = blockSize;
    this.submitted = submitted;
    tokens = job.generation().tokens();
    length = tokens.length;
    maxLength = (int) Math.min(maxModelLength, (long) length + job.generation().maxTokens());
  }

  Job job() {
    return job;
  }

  BlockTable table() {
    return table;
  }

  /** Whether it has waited since before {@code limit} without ever having held blocks. */
  boolean neverBegunSince(Instant limit) {
    return !begun && submitted.isBefore(limit);
  }

  /** Whether another node computes its prompt. After a preemption it is recomputed here. */
  boolean awaitsKv() {
    return job instanceof Job.Receive && length == job.generation().tokens().length;
  }

  /** Whether all it lacks is the KV of the token that was just sampled. */
  boolean isDecoding() {
    return decoding;
  }

  /** Takes blocks for all its tokens, cached ones first, or changes nothing. */
  boolean claimBlocks() {
    // Logits are not cached, so whoever samples must compute the last token.
    if (!table.claim(tokens, length, awaitsKv() ? length : length - 1)) {
      return false;
    }
    computed = table.publishedBlocks() * blockSize;
    decoding = false;
    if (!begun) {
      begun = true;
      if (job instanceof Job.Receive receive) {
        receive.reserved().accept(blocks(table.publishedBlocks(), table.blocks().length));
      } else {
        job.events().accept(new GenerationEvent.Started(computed));
        announceWritten();
      }
    }
    return true;
  }

  boolean growBlocks() {
    return table.grow(length);
  }

  /** Its next positions, at most {@code budget} of them. */
  Slice nextSlice(int budget) {
    int to = Math.min(length, computed + budget);
    Draw draw = to == length ? Draw.at(length, job.generation().sampling()) : null;
    return new Slice(tokens, computed, to, table.blocks(), draw);
  }

  /** The KV of [0, to) is now in the pool. */
  void written(int to) {
    computed = to;
    table.publish(tokens, computed);
    announceWritten();
  }

  /** The KV of the whole prompt has come from another node, with the token that follows it. */
  void received(int firstToken) {
    written(length);
    append(firstToken);
  }

  void append(int token) {
    if (length == tokens.length) {
      tokens = Arrays.copyOf(tokens, Math.min(maxLength, 2 * length));
    }
    tokens[length++] = token;
    decoding = true;
  }

  /** Why the token that was last appended ends the sequence, if it does. */
  @Nullable FinishReason finish() {
    Generation generation = job.generation();
    for (int stop : generation.stopTokens()) {
      if (tokens[length - 1] == stop) {
        return FinishReason.STOP;
      }
    }
    return length >= maxLength ? FinishReason.LENGTH : null;
  }

  /** A partial block has had its last write only when the prompt ends in it. */
  private void announceWritten() {
    int whole = computed == length ? table.blocks().length : computed / blockSize;
    if (job instanceof Job.Prefill prefill && whole > announcedBlocks) {
      prefill.written().accept(blocks(announcedBlocks, whole));
      announcedBlocks = whole;
    }
  }

  private BlockRun blocks(int from, int to) {
    return new BlockRun(from, Arrays.copyOfRange(table.blocks(), from, to));
  }
}
