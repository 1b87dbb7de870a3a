package dev.baton.router.wire;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.util.ReferenceCountUtil;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One request to a worker. It gathers the answer into parts: the whole of one that is not streamed,
 * and of a stream all the whole events that one read has brought. No event after the first token is
 * looked into.
 */
public final class WorkerRequest {
  /** Of an answer that is not streamed, or of one event. */
  private static final int MAX_PART_MIB = 32;

  /** Hears parts up to a last one, or else of one failure. Nothing follows {@link #close}. */
  public interface Listener {
    /** Takes over the bytes, which may be none in the last part. */
    void part(ByteBuf bytes, boolean isStream, boolean isLast);

    void failed(WorkerError error);
  }

  private final Listener listener;
  private @Nullable FullHttpRequest unsent;
  private @Nullable Connection line;
  private @Nullable ByteBuf held;
  private long sentNanos;
  private int searchedBytes;
  private int usualBytes = 512;
  private int status;
  private boolean isStream;
  private boolean begun;
  private boolean over;
  private boolean answered;

  WorkerRequest(FullHttpRequest request, Listener listener) {
    this.unsent = request;
    this.listener = listener;
  }

  public boolean isOver() {
    return over;
  }

  /** Whether the listener has had the last part. */
  public boolean isAnswered() {
    return answered;
  }

  /** Zero while it waits for a connection. */
  public Duration sinceSent() {
    return unsent != null ? Duration.ZERO : Duration.ofNanos(System.nanoTime() - sentNanos);
  }

  /** While it is paused, the worker is left to hold what it has to say. */
  public void pause(boolean paused) {
    if (line != null) {
      line.pause(paused);
    }
  }

  /** The worker sees its client leave, but an answer that is already on its way still arrives. */
  public void withdraw() {
    if (line == null) {
      close();
    } else {
      line.shutdownOutput();
    }
  }

  /** Stops the worker's work on it, if that has not ended. */
  public void close() {
    over = true;
    if (line != null) {
      line.close();
      line = null;
    }
    ReferenceCountUtil.release(unsent);
    ReferenceCountUtil.release(held);
    unsent = null;
    held = null;
  }

  void sendOn(Connection free) {
    FullHttpRequest request = unsent;
    if (request == null) {
      free.close();
      return;
    }
    unsent = null;
    line = free;
    sentNanos = System.nanoTime();
    free.send(this, request);
  }

  void head(HttpResponse response) {
    status = response.status().code();
    isStream =
        status == 200
            && response
                .headers()
                .get(HttpHeaderNames.CONTENT_TYPE, "")
                .startsWith("text/event-stream");
  }

  void content(ByteBuf bytes, ByteBufAllocator allocator) {
    if (held == null) {
      held = allocator.directBuffer(Math.max(usualBytes, bytes.readableBytes()));
    }
    if (held.writeBytes(bytes).readableBytes() > MAX_PART_MIB << 20) {
      fail(WorkerError.tooLong(MAX_PART_MIB));
    }
  }

  /**
   * All that the worker has sent so far has been read. Half an event stays, so that an error can
   * follow any part.
   */
  void lull() {
    ByteBuf all = held;
    if (!isStream || all == null) {
      return;
    }
    int whole = Events.endOfLast(all, searchedBytes);
    searchedBytes = all.readableBytes();
    if (whole > 0 && (begun || begins(all.slice(0, whole)))) {
      searchedBytes -= whole;
      usualBytes = Math.min(whole, 64 << 10);
      held =
          searchedBytes == 0
              ? null
              : all.alloc().directBuffer(usualBytes).writeBytes(all, whole, searchedBytes);
      listener.part(all.writerIndex(whole), true, false);
    }
  }

  void end() {
    line = null;
    ByteBuf rest = held == null ? Unpooled.EMPTY_BUFFER : held;
    if (over) {
      return;
    } else if (status != 200) {
      fail(WorkerError.answered(status, rest));
    } else if (isStream && !begun && !begins(rest)) {
      fail(WorkerError.broke("its stream ended before its first event"));
    } else if (isStream && !Events.endsWhole(rest)) {
      broke("its stream ended within an event");
    } else {
      over = true;
      answered = true;
      held = null;
      listener.part(rest, isStream, true);
    }
  }

  /** The events that came whole are still the client's. */
  void broke(String reason) {
    line = null;
    lull();
    fail(WorkerError.broke(reason));
  }

  /** Both engines report what goes wrong before the first token as an event. */
  private boolean begins(ByteBuf events) {
    for (WorkerEvent event = Events.next(events, 0);
        event != null;
        event = Events.next(events, event.dataEnd())) {
      WorkerEvent.Kind kind = event.kind();
      if (kind == WorkerEvent.Kind.ERROR) {
        fail(WorkerError.reported(event.data()));
        return false;
      }
      if (kind != WorkerEvent.Kind.OPENING) {
        begun = true;
        return true;
      }
    }
    return false;
  }

  void fail(WorkerError error) {
    if (!over) {
      close();
      listener.failed(error);
    }
  }
}
