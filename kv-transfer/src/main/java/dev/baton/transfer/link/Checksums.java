package dev.baton.transfer.link;

import dev.baton.device.Buffer;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.transfer.Fault;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.peer.Pipe;
import dev.baton.transfer.peer.Purpose;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Doorbell;
import java.io.IOException;
import java.lang.System.Logger.Level;
import java.lang.foreign.MemorySegment;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Compares each range that has landed with the owner's CRC-32C of it. The owner takes that after
 * the read, so a copy that overtook a write to its source shows too.
 */
public final class Checksums {
  private record Check(RangeList ranges, Consumer<@Nullable TransferException> verdict) {}

  private static final System.Logger LOG = System.getLogger(Transfer.class.getName());

  private final Pipe pipe;
  private final CompletableFuture<TransferException> ending;
  private final Doorbell news = new Doorbell();
  private final AtomicLong failures = new AtomicLong();

  /** Bounded by the link's unfinished reads. */
  private final Queue<Check> checks = new ConcurrentLinkedQueue<>();

  private Checksums(Pipe pipe, CompletableFuture<TransferException> ending) {
    this.pipe = pipe;
    this.ending = ending;
  }

  /** The reader's side. It ends with the link, and ends the link if it fails. */
  static Checksums open(Session peer, Buffer memory, CompletableFuture<TransferException> ending) {
    Checksums checksums = new Checksums(peer.dial(Purpose.CHECKSUMS), ending);
    var _ = ending.thenRun(checksums.pipe::close).thenRun(checksums.news::ring);
    peer.start("transfer-checksums", () -> checksums.run(memory));
    return checksums;
  }

  /** The owner's side. */
  public static void serve(Buffer memory, Pipe pipe) throws IOException {
    try (Summer summer = new Summer(memory)) {
      while (true) {
        ByteBuffer range = pipe.take(2 * Long.BYTES);
        long offset = range.getLong();
        long bytes = range.getLong();
        if (offset < 0 || bytes < 1 || offset > memory.bytes() - bytes) {
          throw new ProtocolException("a reader asked for bytes out of bounds");
        }
        pipe.put().putInt(summer.sum(offset, bytes));
      }
    }
  }

  /** Gives the verdict null if every range agrees. */
  void verify(RangeList ranges, Consumer<@Nullable TransferException> verdict) {
    checks.add(new Check(ranges, verdict));
    news.ring();
    failRestIfEnded();
  }

  long failures() {
    return failures.get();
  }

  private void run(Buffer memory) {
    Check check = null;
    try (Summer summer = new Summer(memory)) {
      while (!ending.isDone()) {
        check = checks.poll();
        if (check == null) {
          news.await();
        } else {
          check.verdict().accept(compare(check.ranges(), summer));
          check = null;
        }
      }
    } catch (IOException e) {
      ending.complete(
          new TransferException(Fault.PEER_GONE, "the peer sends no more checksums", e));
    } catch (RuntimeException | Error e) {
      ending.complete(TransferException.of(e));
    }
    if (check != null) {
      checks.add(check);
    }
    failRestIfEnded();
  }

  private @Nullable TransferException compare(RangeList ranges, Summer summer) throws IOException {
    for (int i = 0; i < ranges.size(); i++) {
      pipe.put().putLong(ranges.remoteOffset(i)).putLong(ranges.bytes(i));
      pipe.flush();
      if (summer.sum(ranges.localOffset(i), ranges.bytes(i)) != pipe.take(Integer.BYTES).getInt()) {
        failures.incrementAndGet();
        String message =
            "the %s bytes from the peer's offset %s fail their checksum"
                .formatted(ranges.bytes(i), ranges.remoteOffset(i));
        LOG.log(Level.ERROR, "A read is discarded: " + message);
        return new TransferException(Fault.WRONG_BYTES, message);
      }
    }
    return null;
  }

  private void failRestIfEnded() {
    Check check;
    while (ending.isDone() && (check = checks.poll()) != null) {
      check.verdict().accept(ending.resultNow());
    }
  }

  /** Sums a device's memory on the host. */
  private record Summer(Buffer memory, HostBuffer window, Stream stream) implements AutoCloseable {
    private static final int WINDOW_BYTES = 2 << 20;

    Summer(Buffer memory) {
      this(memory, memory.device().allocateStaging(WINDOW_BYTES), memory.device().newStream());
    }

    int sum(long offset, long bytes) {
      CRC32C sum = new CRC32C();
      for (long done = 0; done < bytes; done += WINDOW_BYTES) {
        long length = Math.min(WINDOW_BYTES, bytes - done);
        stream.download(memory, offset + done, window.segment().asSlice(0, length));
        stream.synchronize();
        // CRC32C refuses the buffer of an arena that another thread could close.
        sum.update(MemorySegment.ofAddress(window.address()).reinterpret(length).asByteBuffer());
      }
      return (int) sum.getValue();
    }

    @Override
    public void close() {
      try (window) {
        stream.close();
      }
    }
  }
}
