package dev.baton.router;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.timeout.WriteTimeoutException;
import java.time.Duration;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes a connection whose client leaves no room for a write. Netty's own handler sets and cancels
 * a timer for every token, and this one only for a flush that the socket has not taken whole.
 */
final class WriteDeadline extends ChannelOutboundHandlerAdapter {
  private final Duration limit;
  private @Nullable ChannelPromise lastWrite;

  WriteDeadline(Duration limit) {
    this.limit = limit;
  }

  @Override
  public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
    lastWrite = promise.unvoid();
    var _ = context.write(message, lastWrite);
  }

  @Override
  public void flush(ChannelHandlerContext context) {
    ChannelPromise write = lastWrite;
    lastWrite = null;
    context.flush();
    if (write != null && !write.isDone()) {
      ScheduledFuture<?> deadline =
          context
              .executor()
              .schedule(
                  () -> {
                    var _ = context.fireExceptionCaught(WriteTimeoutException.INSTANCE).close();
                  },
                  limit.toNanos(),
                  TimeUnit.NANOSECONDS);
      write.addListener(_ -> deadline.cancel(false));
    }
  }
}
