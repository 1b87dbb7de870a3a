package dev.baton.router.memory;

/**
 * What each use may take, in bytes. All follow the heap's limit; the figures are for 512 MiB. The
 * rest of the heap is for connections, the cache index and the collector.
 */
public final class Shares {
  private static final long HEAP = Runtime.getRuntime().maxMemory();

  /** At most 64 MiB: bodies that are being read, or wait to be parsed. More would only wait. */
  public static final long BODIES = Math.min(HEAP / 8, 64 << 20);

  /** 224 MiB: the work on bodies, and then the prompts and grammars of open requests. */
  public static final long REQUESTS = HEAP / 16 * 7;

  /** 128 MiB: unstreamed answers, and streams that are not being read. */
  public static final long ANSWERS = HEAP / 4;

  /** 32 MiB, and as much outside the heap: orders on their way to nodes. */
  public static final long ORDERS = HEAP / 16;

  /** 32 MiB: the tokens of recent long prompts, at eight bytes each. */
  public static final long TOKENIZED = HEAP / 16;

  /** 128 MiB outside the heap, in place of {@link #BODIES} where bodies may be relayed. */
  public static final long RELAYED_BODIES = HEAP / 4;

  /** 64 MiB outside the heap: workers' unstreamed choices that wait for their siblings. */
  public static final long RELAYED_ANSWERS = HEAP / 8;

  private Shares() {}
}
