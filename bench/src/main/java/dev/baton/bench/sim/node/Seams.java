package dev.baton.bench.sim.node;

import dev.baton.bench.sim.world.Host;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Speculation;
import dev.baton.handoff.pull.Lenders;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Where a test watches or changes what a node's real code is given. By default nothing is. */
public interface Seams {
  Seams NONE = new Seams() {};

  enum PassFate {
    RUNS,
    THROWS,
    HANGS
  }

  /** Called before a pass writes anything. */
  default PassFate beforePass(SimNode node, List<Slice> batch) {
    return PassFate.RUNS;
  }

  default @Nullable Speculation speculation() {
    return null;
  }

  default Lenders lenders(Host host, Lenders real) {
    return real;
  }

  /** What the reader is told of a read's end. */
  default CompletableFuture<Void> read(Host reader, CompletableFuture<Void> real) {
    return real;
  }
}
