package dev.baton.bench.sim;

import dev.baton.bench.sim.node.DigestModel;
import dev.baton.bench.sim.node.Seams;
import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.world.Host;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Speculation;
import dev.baton.handoff.Cancellable;
import dev.baton.handoff.Outlet;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Drafts;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import java.util.Arrays;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Watches nodes as they run: the KV that each pass goes on from, and the counts of their blocks.
 */
final class Inspector implements Seams {
  private final Scenario scenario;
  private final Journal journal;
  private final Storm storm;
  private final Cues cues;
  private final Seams lie;

  /** How far each sequence has decoded. An engine's array of tokens stands for its sequence. */
  private final IdentityHashMap<int[], Integer> decoded = new IdentityHashMap<>();

  private final Set<String> quarantining = new HashSet<>();
  private final Set<String> sliding = new HashSet<>();
  private final Set<String> guessing = new HashSet<>();

  Inspector(Scenario scenario, Journal journal, Storm storm, Cues cues, Seams lie) {
    this.cues = cues;
    this.storm = storm;
    this.scenario = scenario;
    this.journal = journal;
    this.lie = lie;
  }

  @Override
  public PassFate beforePass(SimNode node, List<Slice> batch) {
    cues.give(Cues.Cue.PASS, node.id());
    for (int i = 0; i < batch.size(); i++) {
      Slice slice = batch.get(i);
      // A guess goes on from the slice before it, which is not yet written.
      if (i == 0 || !Arrays.equals(slice.table(0), batch.get(i - 1).table(0))) {
        for (int group = 0; group < slice.tables().length; group++) {
          checkKv(node, slice, group);
        }
        countPreemption(node, slice);
      }
    }
    if (batch.stream().anyMatch(slice -> slice.tokens()[0] == Workload.POISON)) {
      journal.harm(Mishap.POISON, node.host());
      return scenario.poison();
    }
    return storm.hangsPass(node.host()) ? PassFate.HANGS : PassFate.RUNS;
  }

  @Override
  public @Nullable Speculation speculation() {
    return scenario.speculates() ? new Speculation(new Guesser(), 0.1, 0) : null;
  }

  @Override
  public Lenders lenders(Host host, Lenders real) {
    return lie.lenders(
        host,
        new ForwardingLenders(real) {
          @Override
          public Cancellable lend(Peer lender, LendOrder order, Outlet<LendEvent> events) {
            cues.give(
                order.yielded() == null ? Cues.Cue.LOAN : Cues.Cue.MOVE, host.id(), lender.id());
            return super.lend(lender, order, events);
          }

          @Override
          public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
            cues.give(Cues.Cue.COMMIT, host.id(), lender.id());
            return super.commit(lender, lease)
                .thenApply(commit -> {
                  journal.count(commit.held() ? Sighting.HANDOFF : Sighting.VOID_COMMIT, host.id());
                  return commit;
                });
          }
        });
  }

  @Override
  public CompletableFuture<Void> read(Host reader, CompletableFuture<Void> real) {
    cues.give(Cues.Cue.READ, reader.id());
    return lie.read(reader, real);
  }

  void checkBlocks(SimNode node) {
    BlockCounts blocks = node.stats().blocks();
    if (blocks.free() + blocks.cached() + blocks.held() + blocks.quarantined() != blocks.total()) {
      journal.violated(Violation.Promise.BLOCKS_ARE_CONSERVED, node.id() + " has " + blocks);
    }
    Drafts drafts = node.stats().drafts();
    if (drafts != null && drafts.accepted() > 0 && guessing.add(node.id())) {
      journal.count(Sighting.ACCEPTED_GUESS, node.id());
    }
    if (blocks.quarantined() > 0 && quarantining.add(node.id())) {
      journal.count(Sighting.QUARANTINE, node.id());
    }
  }

  /** Attention would read every block in the slice's window, so every one must be right. */
  private void checkKv(SimNode node, Slice slice, int group) {
    int size = scenario.fleet().blockSize();
    int start = size * node.model().layout().groups().get(group).firstBlock(slice.from(), size);
    long digest = DigestModel.extend(DigestModel.EMPTY, slice.tokens(), 0, start);
    if (start > 0 && sliding.add(node.id())) {
      journal.count(Sighting.SLIDING_WINDOW, node.id());
    }
    for (int from = start; from < slice.from(); from += size) {
      int to = Math.min(from + size, slice.from());
      digest = DigestModel.extend(digest, slice.tokens(), from, to);
      int block = slice.table(group)[from / size];
      if (node.model().readBefore(to, slice, group) != digest) {
        journal.violated(
            Violation.Promise.KV_IS_WHOLE_AND_VALID,
            "%s reads block %d for position %d, and it holds other KV"
                .formatted(node.id(), block, from));
      }
    }
  }

  /** The two copies of a doubled order share an array, and would look like a preemption. */
  private void countPreemption(SimNode node, Slice slice) {
    if (!scenario.has(Mishap.DUPLICATE) && slice.from() < decoded.getOrDefault(slice.tokens(), 0)) {
      journal.count(Sighting.PREEMPTION, node.id());
      decoded.remove(slice.tokens());
    } else if (slice.length() == 1 && slice.draw() != null) {
      decoded.put(slice.tokens(), slice.to());
    }
  }
}
