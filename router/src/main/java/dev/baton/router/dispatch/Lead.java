package dev.baton.router.dispatch;

import dev.baton.routing.placement.Site;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Watches a prompt's first choice, to tell the others when and where its blocks are cached. */
public final class Lead {
  private final Sinks.One<Site> site = Sinks.one();
  private volatile @Nullable Progress last;

  /**
   * A prefill node's token comes before the hand-off is committed. The next token of the same
   * attempt is the decode node's own, and shows that it has the blocks.
   */
  public void saw(Progress progress) {
    Progress before = last;
    last = progress;
    if (progress.nodes().prefill().isEmpty()
        || (before != null && before.nodes().equals(progress.nodes()))) {
      announce(Site.decodeOf(progress.nodes()));
    }
  }

  /** A choice that ends with the prefill node's token leaves its blocks only on that node. */
  public void ended() {
    Progress end = last;
    if (end != null) {
      announce(Site.bothOf(end.nodes()));
    }
  }

  public Mono<Site> site() {
    return site.asMono();
  }

  /** There is one by the time that {@link #site} is known. */
  public Progress latest() {
    return Objects.requireNonNull(last);
  }

  private void announce(Site cached) {
    Sinks.EmitResult _ = site.tryEmitValue(cached); // only the first counts
  }
}
