package dev.baton.transfer.direct;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

/** Against a card that pins no more than the limit on locked memory. */
class RegistrationTest {
  @AutoClose private final HostBuffer memory = new HostDevice().allocate(8 << 20);
  @AutoClose private final HostBuffer small = new HostDevice().allocate(1 << 20);
  private final List<Region> pinned = new ArrayList<>();
  private long lockedBytes;

  @Test
  void memoryOverTheLimitLeavesTheRingAndNamesTheLimitThatItNeeds() {
    assertThat(registerWithin(4 << 20).orElseThrow())
        .hasMessageContainingAll("Input/output error", "ulimit -l must allow 10 MiB");
    assertThat(pinned).contains(Region.RING);
  }

  @Test
  void withinTheLimitAllIsRegistered() {
    assertThat(registerWithin(10 << 20)).isEmpty();
    assertThat(pinned).containsExactly(Region.values());
  }

  @Test
  void withoutTheRingADriverIsOfNoUse() {
    assertThatThrownBy(() -> registerWithin(64 << 10)).hasMessageContaining("ulimit -l");
  }

  private Optional<TransferException> registerWithin(long limitBytes) {
    return Registration.of(
        new Regions(memory, small, small),
        (region, buffer) -> {
          lockedBytes += buffer.bytes();
          if (lockedBytes > limitBytes) {
            throw new IllegalStateException("Input/output error");
          }
          pinned.add(region);
        });
  }
}
