package dev.baton.transfer.read;

import dev.baton.transfer.RangeList;
import java.util.concurrent.CompletableFuture;

/** An open way to one peer. Closing its queue ends it, and a read fails only if that is closed. */
public record Route(String transport, ReadQueue reads, Submitter inline) {
  /** As {@link ReadQueue#submit}. */
  public interface Submitter {
    CompletableFuture<Void> submit(Region region, RangeList ranges);
  }

  /** A route on which no caller can do the copy. */
  public Route(String transport, ReadQueue reads) {
    this(transport, reads, reads::submit);
  }
}
