package dev.baton.transfer.direct;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.read.SignalPool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The channel to one peer. All routes to that peer share it, because closing any UCX endpoint
 * unmaps the peer's GPU memory for the others too. Only the worker's thread calls it.
 */
final class Endpoint {
  /** A copy that lasts this long past its route waits on the peer, for one within a host cannot. */
  private static final Duration CUT_AFTER = Duration.ofSeconds(10);

  private final byte[] identity;
  private final Driver.Channel channel;
  private final SignalPool signals;
  private final List<Lane> lanes = new ArrayList<>();

  private int turn;
  private boolean closed;

  Endpoint(Driver driver, List<byte[]> peerKeys, SignalPool signals) {
    this.signals = signals;
    identity = peerKeys.getFirst();
    channel =
        driver.connect(
            peerKeys,
            message ->
                fail(
                    new TransferException(
                        Fault.PATH_FAILED, "the endpoint lost its peer: " + message)));
  }

  boolean reaches(List<byte[]> peerKeys) {
    return !closed && Arrays.equals(identity, peerKeys.getFirst());
  }

  void add(Lane.Order order, Runnable wake) {
    lanes.add(new Lane(order, channel, signals, wake));
  }

  /** Hands back finished copies and starts new ones. It returns whether there were any. */
  boolean advance() {
    boolean worked = false;
    boolean hung = false;
    int held = 0;
    for (Lane lane : lanes) {
      worked |= lane.reap();
      hung |= lane.hasOutlivedItsRouteBy(CUT_AFTER);
      held += lane.signalsHeld();
    }
    turn = lanes.isEmpty() ? 0 : (turn + 1) % lanes.size();
    for (int i = 0; i < lanes.size(); i++) {
      Lane lane = lanes.get((turn + i) % lanes.size());
      held -= lane.signalsHeld();
      worked |= lane.post(signals.share() - held);
      held += lane.signalsHeld();
    }
    lanes.removeIf(lane -> !lane.isOpen() && lane.signalsHeld() == 0);
    if (hung && !closed) {
      fail(new TransferException(Fault.PATH_FAILED, "a read from this peer has hung"));
    }
    if (hung || lanes.isEmpty()) {
      close();
    }
    return worked;
  }

  boolean isCopying() {
    return lanes.stream().anyMatch(Lane::isCopying);
  }

  boolean isOver() {
    return closed && lanes.isEmpty();
  }

  void fail(TransferException cause) {
    lanes.forEach(lane -> lane.fail(cause));
  }

  void close() {
    if (!closed) {
      closed = true;
      channel.close();
    }
  }

  void abandonCopies() {
    lanes.forEach(Lane::abandonCopies);
  }
}
