package dev.baton.routing.placement;

import dev.baton.protocol.Role;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.load.Health;
import dev.baton.routing.load.Roster;
import dev.baton.routing.load.Worker;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Finds the workers that are fit for one attempt at one moment. */
record Filter(Roster roster, Demand demand, long nowNanos) {
  /**
   * The decode nodes that could take it now. One that has failed the request is better than none,
   * and a stalled one is used only if all are stalled, as on a saturated host.
   */
  List<Worker> decodes() {
    return decodes(worker -> worker.hasRoomFor(demand.tokens()));
  }

  /**
   * The same or, if none has room, those on which a larger request must make some. A foreign worker
   * gives no sequence back.
   */
  List<Worker> decodesOrOversubscribed() {
    List<Worker> roomy = decodes();
    return roomy.isEmpty() && !roster.kind().isForeign()
        ? decodes(worker -> worker.load().owesRoomTo(demand.origin()))
        : roomy;
  }

  private List<Worker> decodes(Predicate<Worker> hasRoom) {
    boolean allStalled = serving(Role.DECODE).allMatch(worker -> worker.health().isStalled());
    List<Worker> fit =
        select(
            Role.DECODE,
            worker -> hasRoom.test(worker) && (allStalled || !worker.health().isStalled()));
    if (demand.failed().isEmpty()) {
      return fit;
    }
    List<Worker> untried = fit.stream().filter(worker -> !demand.hasFailedOn(worker)).toList();
    return untried.isEmpty() ? fit : untried;
  }

  /** The prefill nodes that could take it now and lend to one of these. */
  List<Worker> prefills(List<Worker> decodes, boolean evenStalled) {
    BitSet slots = slots(decodes);
    return select(
        Role.PREFILL,
        worker -> couldLend(worker, slots) && (evenStalled || !worker.health().isStalled()));
  }

  /** Whether a prefill node that has just turned work away should soon be fit again. */
  boolean awaitsPrefill(List<Worker> decodes) {
    BitSet slots = slots(decodes);
    return serving(Role.PREFILL)
        .filter(worker -> worker.health().isResting() && !worker.health().isStalled())
        .anyMatch(worker -> couldLend(worker, slots));
  }

  /** Those that could take it but for their load and their health of the moment. */
  Stream<Worker> serving(Role role) {
    return roster.of(role).stream().filter(this::serves);
  }

  static BitSet slots(List<Worker> workers) {
    BitSet slots = new BitSet();
    workers.forEach(worker -> slots.set(worker.slot()));
    return slots;
  }

  private boolean couldLend(Worker prefill, BitSet slots) {
    return !demand.hasFailedOn(prefill) && prefill.lendsToAny(slots);
  }

  private boolean serves(Worker worker) {
    return worker.state() == Member.State.READY
        && demand.isContinuedBy(worker)
        && !demand.isPinnedAwayFrom(worker);
  }

  private List<Worker> select(Role role, Predicate<Worker> test) {
    List<Worker> selected = new ArrayList<>(roster.of(role).size());
    for (Worker worker : roster.of(role)) {
      Health health = worker.health();
      if (serves(worker) && !health.isResting() && !health.isShut(nowNanos) && test.test(worker)) {
        selected.add(worker);
      }
    }
    return selected;
  }
}
