package dev.baton.router.memory;

/**
 * What each use may take, in bytes. All follow the heap's limit; the figures are for 640 MiB. The
 * rest of the heap is for connections, the cache index and the collector.
 */
public final class Shares {
  private static final long TWENTIETH = Runtime.getRuntime().maxMemory() / 20;

  /** At most 64 MiB: bodies that are being read, or wait to be parsed. More would only wait. */
  public static final long BODIES = Math.min(2 * TWENTIETH, 64 << 20);

  /** 224 MiB: the work on bodies, and then the prompts and grammars of open requests. */
  public static final long REQUESTS = 7 * TWENTIETH;

  /** 128 MiB: unstreamed answers, and streams that are not being read. */
  public static final long ANSWERS = 4 * TWENTIETH;

  /** 32 MiB, and as much outside the heap: orders on their way to nodes. */
  public static final long ORDERS = TWENTIETH;

  /** 32 MiB: the tokens of recent long prompts, at eight bytes each. */
  public static final long TOKENIZED = TWENTIETH;

  /** 64 MiB: the vocabularies of the models. They are loaded whatever they take. */
  public static final long VOCABULARIES = 2 * TWENTIETH;

  /** 32 MiB: responses that later requests may name. */
  public static final long STORED_RESPONSES = TWENTIETH;

  /** 128 MiB outside the heap, in place of {@link #BODIES} where bodies may be relayed. */
  public static final long RELAYED_BODIES = 4 * TWENTIETH;

  /** 64 MiB outside the heap: workers' unstreamed choices that wait for their siblings. */
  public static final long RELAYED_ANSWERS = 2 * TWENTIETH;

  private Shares() {}
}
