package dev.baton.engine.stage;

import dev.baton.device.Buffer;
import dev.baton.device.Event;
import dev.baton.device.Stream;
import dev.baton.device.host.HostDevice;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.BooleanSupplier;

/** A stream over host memory whose work is done only when a test steps it. */
final class QueuedStream implements Stream {
  private record Work(BooleanSupplier ready, Runnable action) {}

  private final Stream host = new HostDevice().newStream();
  private final Queue<Work> queue = new ArrayDeque<>();
  private int given;

  void add(Runnable action) {
    add(() -> true, action);
  }

  /** False if it has nothing to do or waits for an event. */
  boolean step() {
    if (queue.isEmpty() || !queue.element().ready.getAsBoolean()) {
      return false;
    }
    queue.remove().action.run();
    return true;
  }

  boolean isIdle() {
    return queue.isEmpty();
  }

  @Override
  public void copy(Buffer source, long sourceOffset, Buffer target, long targetOffset, long bytes) {
    add(() -> host.copy(source, sourceOffset, target, targetOffset, bytes));
  }

  @Override
  public Event newEvent() {
    return new Mark();
  }

  @Override
  public void await(Event event) {
    add(((Mark) event).reached, () -> {});
  }

  @Override
  public void upload(MemorySegment source, Buffer target, long targetOffset) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void download(Buffer source, long sourceOffset, MemorySegment target) {
    throw new UnsupportedOperationException();
  }

  @Override
  public void synchronize() {
    throw new AssertionError("the pipeline waited on the host");
  }

  @Override
  public void close() {}

  private void add(BooleanSupplier ready, Runnable action) {
    given++;
    queue.add(new Work(ready, action));
  }

  private final class Mark implements Event {
    BooleanSupplier reached = () -> true;

    @Override
    public void record() {
      int mark = given;
      reached = () -> given - queue.size() >= mark;
    }

    @Override
    public void synchronize() {
      QueuedStream.this.synchronize();
    }

    @Override
    public boolean isDoneWithin(Duration timeout) {
      return reached.getAsBoolean();
    }

    @Override
    public void close() {}
  }
}
