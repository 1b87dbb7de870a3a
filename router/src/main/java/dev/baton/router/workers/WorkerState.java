package dev.baton.router.workers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.BlockCounts;
import dev.baton.protocol.Capacity;
import dev.baton.protocol.EngineCounts;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.NodeState;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Role;
import dev.baton.protocol.TransferState;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.router.pool.PoolSettings;
import dev.baton.routing.index.PromptHashes;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What is kept of one worker between polls, and the status that is made of it. Thread-safe. */
final class WorkerState {
  /** Adapters come and go while a worker runs. */
  private static final Duration NAMES_LIFE = Duration.ofSeconds(10);

  /** Taken for a cache whose size the worker does not report. */
  private static final int USUAL_KV_TOKENS = 1 << 20;

  /** Taken for each prompt that a worker has queued for another router. */
  private static final int USUAL_PROMPT_TOKENS = 1024;

  /** Llama-3.1-8B's. It only weighs a slow link against a long queue. */
  private static final long USUAL_KV_BYTES_PER_TOKEN = 128 << 10;

  private static final int BLOCK_TOKENS = PromptHashes.TEXT_BLOCK_TOKENS;

  private final URI url;
  private final PoolSettings pool;
  private final LinkMap links;
  private @Nullable Figures last;
  private long askedNanos;
  private String id = "";
  private @Nullable Long namedNanos;
  private boolean cordoned;
  private boolean hasFlags;
  private volatile PriorityOrder priorityOrder = PriorityOrder.UNUSED;

  WorkerState(URI url, PoolSettings pool, LinkMap links) {
    this.url = url;
    this.pool = pool;
    this.links = links;
  }

  synchronized void cordon(boolean on) {
    cordoned = on;
  }

  synchronized boolean needsNames(Figures now) {
    return namedNanos == null
        || last == null
        || last.started() != now.started()
        || System.nanoTime() - namedNanos > NAMES_LIFE.toNanos();
  }

  synchronized void named() {
    namedNanos = System.nanoTime();
  }

  /** Once for each boot, because asking takes a turn of the worker's scheduler. */
  synchronized boolean needsFlags(Figures now) {
    return !hasFlags || last == null || last.started() != now.started();
  }

  synchronized void flagged(PriorityOrder order) {
    hasFlags = true;
    priorityOrder = order;
  }

  PriorityOrder priorityOrder() {
    return priorityOrder;
  }

  /** What answers next at this address may be another worker. */
  synchronized void missed() {
    namedNanos = null;
    hasFlags = false;
  }

  synchronized void forget() {
    links.forget(id);
  }

  /** Polls may overlap, and one that has been overtaken changes nothing. */
  synchronized NodeStatus heard(Figures now, long asked, Role role, List<String> prefills) {
    if (last == null || asked - askedNanos > 0) {
      follow(now);
      askedNanos = asked;
    }
    return status(now, role, role == Role.DECODE ? links.to(id, prefills) : List.of());
  }

  /** Every router gives a worker the same id, which changes when the worker says that it is new. */
  private void follow(Figures now) {
    if (last == null || last.started() != now.started()) {
      links.forget(id);
      id = UUID.nameUUIDFromBytes((url + " " + now.started()).getBytes(UTF_8)).toString();
      cordoned = false;
    } else {
      Traffic rise = now.traffic().plus(last.traffic().times(-1));
      if (rise.count() > 0 && rise.seconds() >= 0 && rise.bytes() >= 0) {
        links.reported(id, rise);
      }
    }
    last = now;
  }

  private NodeStatus status(Figures now, Role role, List<LinkStatus> inbound) {
    String kind = pool.kind().toString();
    int total =
        (int) Math.ceil((now.kvTokens() > 0 ? now.kvTokens() : USUAL_KV_TOKENS) / BLOCK_TOKENS);
    int held = (int) Math.round(total * Math.min(1, now.kvUsage()));
    long prompts = (long) now.waiting() + (role == Role.PREFILL ? now.running() : 0);
    return new NodeStatus(
        id,
        RoleStatus.pinned(role),
        0,
        kind,
        new Fingerprint(Wire.VERSION, kind, kind, kind, kind, BLOCK_TOKENS),
        Integer.MAX_VALUE,
        now.running(),
        now.waiting(),
        new BlockCounts(total, total - held, 0, held, 0),
        now.promptTokens(),
        now.generatedTokens(),
        new TransferState(kind, Map.of(), new TransferState.Signals(0, 0, 0, 0)),
        inbound,
        cordoned ? NodeState.CORDONED : NodeState.READY,
        null,
        0,
        new Capacity(
            USUAL_KV_BYTES_PER_TOKEN * BLOCK_TOKENS,
            pool.maxNumSeqs(),
            0,
            0,
            prompts * USUAL_PROMPT_TOKENS),
        null,
        false,
        null,
        null,
        EngineCounts.NONE);
  }
}
