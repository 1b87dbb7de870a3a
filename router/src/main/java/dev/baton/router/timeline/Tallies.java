package dev.baton.router.timeline;

import dev.baton.router.pool.Pool;
import org.jspecify.annotations.Nullable;

/** Where each pool's requests are counted. */
public interface Tallies {
  /** The pool is null while a request's model is not known. */
  Tally of(@Nullable Pool pool);
}
