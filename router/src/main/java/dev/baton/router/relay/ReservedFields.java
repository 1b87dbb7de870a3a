package dev.baton.router.relay;

import dev.baton.router.request.Endpoint;
import dev.baton.router.splice.Members;
import java.util.List;

/** The fields that reach beyond their own request, which a client therefore may not set. */
final class ReservedFields {
  private static final List<String> RESERVED =
      List.of(
          // These have a worker connect to any host, or read another request's KV.
          "kv_transfer_params",
          "ec_transfer_params",
          "supernode_peer",
          "disagg_prefill_dp_rank",
          "routed_dp_rank",
          "data_parallel_rank",
          // These name requests. SGLang aborts every request whose id starts with the one that
          // left.
          "rid",
          "request_id",
          "session_params");

  private static final String BOOTSTRAP = "bootstrap_";

  /** vLLM's and SGLang's objects of further options, in which they also look for some of those. */
  private static final List<String> EXTRAS = List.of("vllm_xargs", "custom_params");

  /** Where vLLM's routes take messages, items or documents, which have content parts. */
  private static final List<String> CONTENT_HOLDERS =
      List.of(
          "messages",
          "input",
          "inputs",
          "query",
          "queries",
          "documents",
          "items",
          "data_1",
          "data_2",
          "text_1",
          "text_2");

  private ReservedFields() {}

  static Members removeFrom(Members body) {
    Members own = body.without(ReservedFields::isReserved);
    for (String name : EXTRAS) {
      Members extras = own.object(name).orElse(null);
      if (extras != null) {
        own = own.with(name, extras.without(ReservedFields::isReserved).toString());
      }
    }
    return own;
  }

  /**
   * vLLM caches an image under the {@code uuid} of its content part, for all clients alike, so a
   * request could be shown another's image. Without one it hashes the image.
   */
  static void eraseMediaIds(Endpoint endpoint, Members body) {
    for (String name : endpoint == Endpoint.CHAT ? List.of("messages") : CONTENT_HOLDERS) {
      for (Members holder : body.object(name).map(List::of).orElseGet(() -> body.objects(name))) {
        for (String parts : List.of("content", "output")) {
          holder.objects(parts).forEach(part -> part.erase("uuid"));
        }
      }
    }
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
