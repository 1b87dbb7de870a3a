package dev.baton.engine;

import dev.baton.engine.backend.KvGroup;
import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.GenerationEvent.Token;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;

/** An engine over a {@link HashingBackend}, which counts the blocks that it holds and receives. */
final class HashingNode {
  final HashingBackend model;
  final Engine engine;

  /** For each group. */
  final int[] mostHeld;

  final int[] received;

  HashingNode(List<KvGroup> groups, int maxBatchTokens, int maxLength) {
    this(groups, maxBatchTokens, maxLength, false);
  }

  HashingNode(List<KvGroup> groups, int maxBatchTokens, int maxLength, boolean overlaps) {
    model = new HashingBackend(groups);
    EngineLimits limits =
        new EngineLimits(
            HashingBackend.VOCABULARY,
            maxBatchTokens,
            6,
            maxLength,
            999,
            99_999,
            Duration.ofHours(1));
    engine =
        new Engine(
            overlaps ? new LateBackend(model) : model, limits, Runnable::run, () -> Instant.EPOCH);
    mostHeld = new int[groups.size()];
    received = new int[groups.size()];
    model.duringPass =
        () -> Arrays.setAll(mostHeld, group -> Math.max(mostHeld[group], held(group)));
  }

  int held(int group) {
    return engine.stats().capacity().pools().get(group).blocks().held();
  }

  List<Token> run(Generation generation) {
    List<GenerationEvent> events = Jobs.submit(engine, generation);
    Jobs.drain(engine);
    return Jobs.tokens(events);
  }

  /** Has the lender make the next token, copies the blocks that are lacking, and goes on. */
  List<Token> pullFrom(HashingNode lender, Generation generation, RetryContext retry) {
    return Jobs.handOff(
        lender.engine, engine, generation, retry, (lent, own) -> copy(lender, lent, own));
  }

  void copy(HashingNode lender, BlockRun lent, BlockRun own) {
    model.copy(lender.model, lent, own);
    received[lent.group()] += Math.max(0, lent.end() - Math.max(lent.first(), own.first()));
  }
}
