package dev.baton.protocol;

import com.sun.management.UnixOperatingSystemMXBean;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * Closes new connections while a process is nearly out of file descriptors, and says so. With none
 * left it could not even accept them, and clients would wait with no answer. One listening
 * channel's event loop owns it.
 */
public final class DescriptorGuard extends ChannelInboundHandlerAdapter {
  /** Kept for the work that has been accepted, and for probes of other processes. */
  static final int RESERVE = 32;

  private static final Duration QUIET = Duration.ofMinutes(1);

  private final long limit;
  private final LongSupplier open;
  private final InstantSource clock;
  private final Consumer<String> log;
  private Instant quietUntil = Instant.MIN;

  /** Counting takes a system call for every few descriptors, so it is rare far from the limit. */
  private long acceptsUntilCount;

  DescriptorGuard(long limit, LongSupplier open, InstantSource clock, Consumer<String> log) {
    this.limit = limit;
    this.open = open;
    this.clock = clock;
    this.log = log;
  }

  public static void addTo(Channel listener, Consumer<String> log) {
    if (ManagementFactory.getOperatingSystemMXBean() instanceof UnixOperatingSystemMXBean system) {
      new DescriptorGuard(
              system.getMaxFileDescriptorCount(),
              system::getOpenFileDescriptorCount,
              InstantSource.system(),
              log)
          .addTo(listener);
    }
  }

  void addTo(Channel listener) {
    listener.pipeline().addFirst(this).addLast(new FailedAccepts());
  }

  @Override
  public void channelRead(ChannelHandlerContext context, Object accepted) {
    if (hasRoom()) {
      context.fireChannelRead(accepted);
    } else {
      ((Channel) accepted).unsafe().closeForcibly(); // It has no event loop yet.
      report();
    }
  }

  private boolean hasRoom() {
    if (acceptsUntilCount-- > 0) {
      return true;
    }
    long room = free() - RESERVE;
    // A connection often leads to others, as a router's to its nodes.
    acceptsUntilCount = room / 4;
    return room >= 0;
  }

  private long free() {
    try {
      return limit - open.getAsLong();
    } catch (InternalError noneToCountWith) {
      return 0;
    }
  }

  private void report() {
    if (clock.instant().isAfter(quietUntil)) {
      quietUntil = clock.instant().plus(QUIET);
      log.accept(
          "refusing connections: nearly all %d file descriptors are in use; raise the limit with ulimit -n, LimitNOFILE or --ulimit nofile"
              .formatted(limit));
    }
  }

  /** Comes after the server's own handler, which pauses accepting for a second. */
  private final class FailedAccepts extends ChannelInboundHandlerAdapter {
    @Override
    public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
      acceptsUntilCount = 0;
      if (free() < RESERVE) {
        report();
      } else {
        context.fireExceptionCaught(cause);
      }
    }
  }
}
