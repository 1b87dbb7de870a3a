package dev.baton.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.Job;
import dev.baton.handoff.lend.Lender;
import dev.baton.handoff.pull.Lenders;
import dev.baton.handoff.pull.Puller;
import dev.baton.handoff.service.Identity;
import dev.baton.handoff.service.NodeLimits;
import dev.baton.handoff.service.NodeService;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Peer;
import dev.baton.protocol.Role;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.transfer.Transfer;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * A lender and a decode node on one thread, with the clock and the copies in a test's hands. The
 * lender is a prefill node, unless the test is about a decode node that drains.
 */
final class Pair implements Lenders, AutoCloseable {
  static final Fingerprint FINGERPRINT = new Fingerprint(1, "w", "t", "r", "k", TestNode.BLOCK);
  static final HandoffLimits LIMITS = HandoffLimits.DEFAULT;
  static final Peer PREFILL = new Peer("p", URI.create("http://127.0.0.1:1"));

  /** What a router would see of one attempt. */
  static final class Answer implements Outlet<GenerationEvent> {
    final List<GenerationEvent> events = new ArrayList<>();
    Cancellable work;
    boolean closed;

    @Override
    public void send(GenerationEvent event) {
      assertThat(closed).isFalse();
      events.add(event);
    }

    @Override
    public void close() {
      closed = true;
    }

    List<GenerationEvent> tokens() {
      return events.stream().filter(GenerationEvent.Token.class::isInstance).toList();
    }

    GenerationEvent.Failed failure() {
      assertThat(closed).isTrue();
      return (GenerationEvent.Failed) events.getLast();
    }
  }

  private Instant now = Instant.EPOCH;
  final TestNode prefill;
  final TestNode decode;
  final HeldTransfer transfer;
  final NodeService lending;
  final NodeService borrowing;
  final Lender lender;
  final Puller puller;
  LeaseId lastLease;
  Runnable endWarmUp;

  /** While set, the decode node hears nothing of a lease but the answer to its commit. */
  boolean deaf;

  /** While there is one, the lease's stream is held up in it after the grant. Calls go through. */
  List<Runnable> delayed;

  Pair() {
    this(Role.PREFILL, FINGERPRINT);
  }

  Pair(Role role, Fingerprint lenders) {
    this(role, lenders, TestNode::new, TestNode::new, null);
  }

  /** With {@code transfers} the copies are real, and not in the test's hands. */
  Pair(
      Role role,
      Fingerprint lenders,
      Function<InstantSource, TestNode> lendingNode,
      Function<InstantSource, TestNode> borrowingNode,
      Function<TestNode, Transfer> transfers) {
    prefill = lendingNode.apply(() -> now);
    decode = borrowingNode.apply(() -> now);
    transfer = new HeldTransfer(prefill.memory(), decode.memory());
    Function<TestNode, Transfer> chosen = transfers != null ? transfers : _ -> transfer;
    lending =
        service(
            new Identity(PREFILL.id(), role, 1, "cpu", lenders), prefill, chosen.apply(prefill));
    borrowing =
        service(new Identity("d", null, 2, "cpu", FINGERPRINT), decode, chosen.apply(decode));
    lender = lending.lender();
    puller = borrowing.puller();
  }

  private NodeService service(Identity self, TestNode node, Transfer transfer) {
    Lenders lenders = self.pinnedRole() != Role.PREFILL ? this : null;
    NodeService service =
        new NodeService(
            self, node.engine, transfer, lenders, NodeLimits.DEFAULT, node.mailbox::add, () -> now);
    node.handoff = service;
    return service;
  }

  static int[] prompt(int seed, int length) {
    return new Random(seed).ints(length, 0, TestNode.MODEL.config().vocabSize()).toArray();
  }

  /** With log-probabilities, so that one wrong bit of KV shows. */
  static Generation generation(int[] prompt, int maxTokens, int... stopTokens) {
    Sampling sampling = new Sampling(1, 0, 1, 5, 0);
    return new Generation(new AttemptId("test", 0), prompt, maxTokens, stopTokens, sampling, 3);
  }

  /** The tokens that one idle node makes. */
  static List<GenerationEvent> reference(Generation generation) {
    try (TestNode idle = new TestNode(() -> Instant.EPOCH)) {
      return runLocally(idle, generation);
    }
  }

  static List<GenerationEvent> runLocally(TestNode node, Generation generation) {
    Answer answer = new Answer();
    node.engine.submit(new Job.Generate(generation, answer::send));
    while (node.step()) {}
    return answer.tokens();
  }

  Answer submit(Generation generation) {
    return submit(new DecodeOrder("d", generation, PREFILL));
  }

  Answer submit(DecodeOrder order) {
    return submit(puller, order);
  }

  static Answer submit(Puller to, DecodeOrder order) {
    Answer answer = new Answer();
    answer.work = to.generate(order, answer);
    return answer;
  }

  Answer run(Generation generation) {
    Answer answer = submit(generation);
    settle();
    return answer;
  }

  boolean step() {
    return decode.step() || prefill.step() || transfer.step();
  }

  void settle() {
    while (step()) {}
  }

  /** Lets time pass a second at a time, so that whoever runs can renew. */
  void pass(Duration time) {
    for (long second = 0; second < time.toSeconds(); second++) {
      now = now.plusSeconds(1);
      settle();
    }
  }

  /** Lets time pass with only the hand-off threads awake, as while an engine is in a pass. */
  void stall(Duration time) {
    now = now.plus(time);
    lending.work();
    borrowing.work();
  }

  void assertClean() {
    for (TestNode node : List.of(prefill, decode)) {
      assertThat(node.engine.stats().blocks().held()).isZero();
      assertThat(node.engine.stats().blocks().quarantined()).isZero();
      assertThat(node.engine.stats().running() + node.engine.stats().waiting()).isZero();
    }
    assertThat(lending.status().leases()).isZero();
    assertThat(transfer.readsInFlight()).isZero();
  }

  @Override
  public CompletableFuture<LenderCard> card(Peer peer) {
    return CompletableFuture.completedFuture(lending.card());
  }

  @Override
  public Cancellable lend(Peer peer, LendOrder order, Outlet<LendEvent> events) {
    return lender.lend(
        order,
        new Outlet<>() {
          @Override
          public void send(LendEvent event) {
            if (event instanceof LendEvent.Granted granted) {
              lastLease = granted.lease();
            }
            hear(() -> events.send(event), event instanceof LendEvent.Granted);
          }

          @Override
          public void close() {
            hear(events::close, false);
          }
        });
  }

  private void hear(Runnable receipt, boolean isGrant) {
    if (delayed != null && !isGrant) {
      delayed.add(receipt);
    } else if (!deaf) {
      receipt.run();
    }
  }

  @Override
  public CompletableFuture<Boolean> renew(Peer peer, LeaseId lease) {
    return deaf ? new CompletableFuture<>() : lender.renew(lease);
  }

  @Override
  public CompletableFuture<Commit> commit(Peer peer, LeaseId lease) {
    return lender.commit(lease);
  }

  @Override
  public Cancellable prepare(Peer peer, Runnable done) {
    endWarmUp = done;
    return () -> {};
  }

  @Override
  public void close() {
    prefill.close();
    decode.close();
  }
}
