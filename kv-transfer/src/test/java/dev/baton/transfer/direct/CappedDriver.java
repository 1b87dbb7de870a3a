package dev.baton.transfer.direct;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.read.Region;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** A transport that, like ROCm's, fails a copy when it has no signal left. Peers are numbers. */
final class CappedDriver implements Driver {
  private final int cap;
  private final Semaphore signalled = new Semaphore(0);
  private final AtomicInteger inFlight = new AtomicInteger();
  private final Map<Integer, AtomicInteger> byPeer = new ConcurrentHashMap<>();
  private long rounds;

  /** Copies from these peers do not finish. */
  final Set<Integer> stalled = ConcurrentHashMap.newKeySet();

  /** The peer of each copy, in the order of their starts. */
  final List<Integer> started = new CopyOnWriteArrayList<>();

  final AtomicInteger most = new AtomicInteger();
  final AtomicInteger channels = new AtomicInteger();
  volatile Runnable onProgress = () -> {};
  volatile boolean closed;

  CappedDriver(int cap) {
    this.cap = cap;
  }

  int inFlight(int peer) {
    return counter(peer).get();
  }

  @Override
  public List<byte[]> keys() {
    return List.of();
  }

  @Override
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    channels.incrementAndGet();
    return new Channel() {
      @Override
      public Get get(Region region, long remote, long local, long bytes, boolean probe) {
        return start(peerKeys.getFirst()[0]);
      }

      @Override
      public void close() {
        channels.decrementAndGet();
      }
    };
  }

  @Override
  public boolean progress() {
    rounds++;
    onProgress.run();
    return false;
  }

  @Override
  public void sleep() {
    signalled.acquireUninterruptibly();
  }

  @Override
  public void signal() {
    signalled.release();
  }

  @Override
  public void close() {
    closed = true;
  }

  private Get start(int peer) {
    if (inFlight.get() == cap) {
      throw new TransferException(Fault.PATH_FAILED, "Input/output error");
    }
    most.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
    counter(peer).incrementAndGet();
    started.add(peer);
    long due = rounds + 3;
    return new Get() {
      @Override
      public boolean isDone() {
        return rounds >= due && !stalled.contains(peer);
      }

      @Override
      public Protocol protocol() {
        return new Protocol("zero-copy rocm_ipc/rocm_ipc");
      }

      @Override
      public void free() {
        inFlight.decrementAndGet();
        counter(peer).decrementAndGet();
      }
    };
  }

  private AtomicInteger counter(int peer) {
    return byPeer.computeIfAbsent(peer, _ -> new AtomicInteger());
  }
}
