package dev.baton.engine.stage;

import dev.baton.device.Buffer;
import dev.baton.device.Event;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Carries activations from one stage to the next, through slots on the next one's device. Events
 * alone order the two streams, so the caller never waits.
 */
final class Ring implements AutoCloseable {
  /** One is filled while the other is emptied. */
  private static final int SLOTS = 2;

  private record Slot(long offset, Event filled, Event emptied) {}

  private final Stage writer;
  private final Stage reader;
  private final long rowBytes;
  private final Buffer memory;
  private final List<Slot> slots;

  Ring(Stage writer, Stage reader, int maxRows) {
    this.writer = writer;
    this.reader = reader;
    rowBytes = reader.activations().rowBytes();
    long slotBytes = maxRows * rowBytes;
    memory = reader.activations().buffer().device().allocate(SLOTS * slotBytes);
    slots =
        IntStream.range(0, SLOTS)
            .mapToObj(i ->
                new Slot(i * slotBytes, writer.stream().newEvent(), reader.stream().newEvent()))
            .toList();
  }

  /** The micro-batch that last had the slot must have been given to {@link #take}. */
  void put(int microBatch, int rows) {
    Slot slot = slots.get(microBatch % SLOTS);
    Stage.Activations source = writer.activations();
    writer.stream().await(slot.emptied);
    writer.stream().copy(source.buffer(), source.offset(), memory, slot.offset, rows * rowBytes);
    slot.filled.record();
  }

  void take(int microBatch, int rows) {
    Slot slot = slots.get(microBatch % SLOTS);
    Stage.Activations target = reader.activations();
    reader.stream().await(slot.filled);
    reader.stream().copy(memory, slot.offset, target.buffer(), target.offset(), rows * rowBytes);
    slot.emptied.record();
  }

  @Override
  public void close() {
    try (memory) {
      for (Slot slot : slots) {
        slot.filled.close();
        slot.emptied.close();
      }
    }
  }
}
