package dev.baton.bench.sim;

import dev.baton.bench.sim.node.Seams;
import dev.baton.bench.sim.world.Host;
import dev.baton.handoff.pull.Lenders;
import dev.baton.protocol.Peer;
import dev.baton.protocol.lease.Commit;
import dev.baton.protocol.lease.LeaseId;
import java.util.concurrent.CompletableFuture;

/** Takes a safeguard away from the real code, by lying to it at a seam. */
enum Lie {
  NONE {
    @Override
    Seams seams() {
      return Seams.NONE;
    }
  },

  /** Every commit is answered with a yes, as by a lender that does not look at its leases. */
  NO_LEASE_CHECK {
    @Override
    Seams seams() {
      return new Seams() {
        @Override
        public Lenders lenders(Host host, Lenders real) {
          return new ForwardingLenders(real) {
            @Override
            public CompletableFuture<Commit> commit(Peer lender, LeaseId lease) {
              return super.commit(lender, lease)
                  .thenApply(no -> new Commit(true, no.prefilledNanos(), no.answeredNanos()));
            }
          };
        }
      };
    }
  },

  /** Giving a lease up seems to stop the node's reads, so their blocks are reused at once. */
  NO_QUARANTINE {
    @Override
    Seams seams() {
      return new CancellableReads();
    }
  };

  abstract Seams seams();
}
