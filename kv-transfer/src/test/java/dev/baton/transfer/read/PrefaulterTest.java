package dev.baton.transfer.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.SynchronousQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PrefaulterTest {
  private static final long MIB = 1 << 20;

  private record Step(long offset, long bytes) {}

  /** Each step lasts until the test has taken it. */
  private record Watched(long bytes, SynchronousQueue<Step> steps) implements HostBuffer {
    @Override
    public void populate(long offset, long length) {
      try {
        steps.put(new Step(offset, length));
      } catch (InterruptedException e) {
        throw new IllegalStateException(e);
      }
    }

    @Override
    public MemorySegment segment() {
      return MemorySegment.NULL;
    }

    @Override
    public Device device() {
      return new HostDevice();
    }

    @Override
    public void close() {}
  }

  private final SynchronousQueue<Step> steps = new SynchronousQueue<>();
  private final Prefaulter prefaulter = new Prefaulter(new Watched(9 * MIB + 5, steps), MIB / 32);

  @Test
  void itPopulatesWhatIsExpectedAndWhatFollowsOnceAndWithinTheBuffer() throws InterruptedException {
    prefaulter.expect(3 * MIB + 1, 10);
    assertThat(steps.take()).isEqualTo(new Step(3 * MIB, MIB));
    assertThat(steps.take()).isEqualTo(new Step(4 * MIB, MIB));

    prefaulter.expect(3 * MIB, MIB);
    prefaulter.expect(20 * MIB, MIB);
    prefaulter.expect(9 * MIB, 7 * MIB);
    assertThat(steps.take()).isEqualTo(new Step(9 * MIB, 5));
    prefaulter.close();
  }

  @Test
  void closingDropsAllButTheStepUnderWay() throws InterruptedException {
    prefaulter.expect(0, 9 * MIB);
    steps.take();
    Thread closer = Thread.ofPlatform().start(prefaulter::close);
    while (closer.isAlive() && closer.getState() != Thread.State.WAITING) {
      Thread.onSpinWait();
    }

    int later = 0;
    while (closer.isAlive()) {
      later += steps.poll() == null ? 0 : 1;
    }
    assertThat(later).isLessThanOrEqualTo(1);
  }
}
