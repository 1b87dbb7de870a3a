package dev.baton.bench.transfer;

import dev.baton.transfer.Range;
import java.util.List;
import java.util.function.BooleanSupplier;

/** One way of reading another process's memory: one of Baton's, or a baseline. */
interface Mover extends AutoCloseable {
  /** One line of text for the peer's {@link #connect}. */
  String card();

  /** Returns what carries the bytes. */
  String connect(String peerCard);

  /** Does all that can be done ahead. What it returns reads the ranges, and waits for them. */
  Runnable prepare(List<Range> ranges);

  /** Does an owner's part, if there is any, until told to stop. */
  default void serve(BooleanSupplier goOn) {}

  @Override
  void close();
}
