package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import dev.baton.routing.Course;
import dev.baton.routing.PoolKind;
import dev.baton.routing.index.PromptHashes;
import io.netty.buffer.ByteBuf;
import java.util.List;
import java.util.zip.CRC32C;

/** What the router reads in a client's body, and what it takes out. */
final class Bodies {
  /** With these a client could have a worker connect to any host, or read another request's KV. */
  private static final List<String> RESERVED =
      List.of(
          "kv_transfer_params",
          "ec_transfer_params",
          "disagg_prefill_dp_rank",
          "routed_dp_rank",
          "data_parallel_rank");

  private static final String BOOTSTRAP = "bootstrap_";

  /** vLLM merges these with the transfer's parameters. */
  private static final String EXTRAS = "vllm_xargs";

  /** They change the tokens or the KV of all that follows. */
  private static final List<String> ROOTS =
      List.of("model", "cache_salt", "extra_key", "lora_path", "tools");

  private Bodies() {}

  /** Without any field that belongs to a hand-off. */
  static Members stripped(Members body) {
    Members own = body.without(Bodies::isReserved);
    if (!own.has(EXTRAS)) {
      return own;
    }
    return own.object(EXTRAS)
        .map(extras -> own.with(EXTRAS, extras.without(Bodies::isReserved).toString()))
        .orElse(own);
  }

  /**
   * SGLang's decode worker would answer as if the prompt had no tokens, and a score from that would
   * be wrong.
   */
  static void requireAnswerable(ForeignPool pool, Members body) {
    if (pool.settings().kind() == PoolKind.SGLANG
        && body.has("prompt")
        && body.value("echo").asBoolean(false)
        && body.has("logprobs")
        && pool.routing().handsOver()) {
      throw ApiException.badRequest(
          "unsupported_value",
          "echo",
          "'echo' is not supported with 'logprobs': SGLang scores a prompt only on a plain replica.");
    }
  }

  /** Queues the request for a pair of workers. */
  static Course enter(Order order, Members body) {
    ByteBuf prompt = body.raw(order.endpoint() == Endpoint.CHAT ? "messages" : "prompt");
    CRC32C root = new CRC32C();
    ROOTS.stream()
        .map(body::raw)
        .filter(ByteBuf::isReadable)
        .forEach(value -> root.update(value.nioBuffer()));
    int tokens =
        (prompt.readableBytes() + body.raw("tools").readableBytes()) / PromptHashes.BYTES_PER_TOKEN
            + 1;
    return order
        .pool()
        .routing()
        .relay(
            PromptHashes.ofText(root.getValue(), prompt.nioBuffer()),
            tokens,
            body.value("priority").asInt(0));
  }

  /** In any case, since Go's parser, which sidecars use, ignores that. */
  private static boolean isReserved(String name) {
    for (String reserved : RESERVED) {
      if (reserved.equalsIgnoreCase(name)) {
        return true;
      }
    }
    return name.regionMatches(true, 0, BOOTSTRAP, 0, BOOTSTRAP.length());
  }
}
