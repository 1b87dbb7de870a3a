package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.Channel;
import io.netty.channel.embedded.EmbeddedChannel;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class DescriptorGuardTest {
  private static final int LIMIT = 1000;

  private final EmbeddedChannel listener = new EmbeddedChannel();
  private final List<String> log = new ArrayList<>();
  private Instant now = Instant.EPOCH;
  private long open;
  private int counts;

  @BeforeEach
  void guard() {
    new DescriptorGuard(LIMIT, this::count, () -> now, log::add).addTo(listener);
  }

  @Test
  void connectionsAreClosedBeforeTheLastDescriptorAndTakenAgainLater() {
    while (accepts()) {
      open += 2;
    }
    assertThat(open).isBetween(LIMIT - DescriptorGuard.RESERVE + 1L, LIMIT - 1L);
    assertThat(counts).isLessThan(20);
    assertThat(log).singleElement().asString().contains("1000 file descriptors", "ulimit -n");
    open = 500;
    assertThat(accepts()).isTrue();
  }

  @Test
  void aFailedAcceptIsOneLineAMinute() {
    open = LIMIT;
    for (int second = 0; second < 90; second++) {
      now = now.plusSeconds(1);
      listener.pipeline().fireExceptionCaught(new IOException("Too many open files"));
    }
    listener.checkException();
    assertThat(log).hasSize(2);
  }

  private boolean accepts() {
    Channel connection = new EmbeddedChannel();
    listener.writeInbound(connection);
    boolean passedOn = listener.readInbound() != null;
    assertThat(connection.isOpen()).isEqualTo(passedOn);
    return passedOn;
  }

  private long count() {
    counts++;
    if (open == LIMIT) {
      throw new InternalError("Unable to open directory /proc/self/fd");
    }
    return open;
  }
}
