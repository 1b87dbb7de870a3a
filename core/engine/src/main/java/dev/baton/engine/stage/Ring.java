package dev.baton.engine.stage;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.Event;
import dev.baton.device.Gpu;
import java.util.List;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Carries activations from one stage to the next, through slots on the next one's device. Events
 * alone order the two streams, so the caller never waits.
 */
final class Ring implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Ring.class);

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
    if (writer.activations().buffer().device() instanceof Gpu from
        && reader.activations().buffer().device() instanceof Gpu to) {
      connect(from, to);
    }
    long slotBytes = maxRows * rowBytes;
    memory = reader.activations().buffer().device().allocate(SLOTS * slotBytes);
    slots =
        IntStream.range(0, SLOTS)
            .mapToObj(i ->
                new Slot(i * slotBytes, writer.stream().newEvent(), reader.stream().newEvent()))
            .toList();
  }

  /** Both ways, since the driver may make the copy on either card. */
  private static void connect(Gpu from, Gpu to) {
    try {
      from.enablePeerAccess(to);
      to.enablePeerAccess(from);
    } catch (DeviceException e) {
      LOG.warn(
          "Activations between two stages go through host memory, which is slower: {}. Give --devices cards that are peers; `nvidia-smi topo -p2p r` or `rocm-smi --showtopoaccess` lists them",
          e.getMessage());
    }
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
