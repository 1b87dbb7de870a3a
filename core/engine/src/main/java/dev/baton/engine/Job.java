package dev.baton.engine;

import dev.baton.protocol.BlockRun;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import java.util.List;
import java.util.function.Consumer;

/** What an engine can be asked to do. It calls the consumers on its own thread: do not block. */
public sealed interface Job {
  Generation generation();

  Consumer<GenerationEvent> events();

  /** Compute the prompt and generate to the end. */
  record Generate(Generation generation, Consumer<GenerationEvent> events) implements Job {}

  /**
   * Compute the prompt and one token, then keep the blocks unchanged until the ticket is released.
   *
   * @param written told of each block that another node needs to go on, in order within its group,
   *     once its last write has completed; of none if no token is to be made
   */
  record Prefill(
      Generation generation, Consumer<GenerationEvent> events, Consumer<BlockRun> written)
      implements Job {}

  /**
   * Pin what is cached of the prompt, reserve blocks for the rest, and leave them alone until the
   * ticket is resumed or released.
   *
   * @param reserved told once of the blocks to fill: a run for each cache group, which may be empty
   */
  record Receive(
      Generation generation, Consumer<GenerationEvent> events, Consumer<List<BlockRun>> reserved)
      implements Job {}
}
