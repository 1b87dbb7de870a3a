package dev.baton.router.relay;

import dev.baton.router.splice.Members;
import java.util.List;

/** The fields of a hand-off, which only the router may set. */
final class ReservedFields {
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

  private ReservedFields() {}

  static Members removeFrom(Members body) {
    Members own = body.without(ReservedFields::isReserved);
    if (!own.has(EXTRAS)) {
      return own;
    }
    return own.object(EXTRAS)
        .map(extras -> own.with(EXTRAS, extras.without(ReservedFields::isReserved).toString()))
        .orElse(own);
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
