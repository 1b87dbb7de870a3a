package dev.baton.router.workers;

import dev.baton.routing.PoolKind;
import java.util.List;

/**
 * What a worker's metrics say. Whatever they lack is 0.
 *
 * @param kvUsage the share of its KV cache that requests hold
 * @param kvTokens the size of that cache
 * @param traffic all the KV that it has pulled, in vLLM, or pushed, in SGLang
 */
record Figures(
    long started,
    int running,
    int waiting,
    double kvUsage,
    double kvTokens,
    long promptTokens,
    long generatedTokens,
    Traffic traffic) {
  /** A request waits in one of these, according to the worker's role and the hand-off's stage. */
  private static final List<String> SGLANG_QUEUES =
      List.of(
          "num_queue_reqs",
          "num_prefill_bootstrap_queue_reqs",
          "num_decode_prealloc_queue_reqs",
          "num_decode_transfer_queue_reqs");

  static Figures read(PoolKind kind, String metrics) {
    Exposition text = new Exposition(kind, metrics);
    return kind == PoolKind.VLLM ? ofVllm(text) : ofSglang(text);
  }

  private static Figures ofVllm(Exposition text) {
    return new Figures(
        text.started(),
        (int) text.gauge("num_requests_running").getSum(),
        (int) text.gauge("num_requests_waiting").getSum(),
        text.gauge("kv_cache_usage_perc").getAverage(),
        text.gauge(
                "cache_config_info",
                config ->
                    Exposition.number(config.label("num_gpu_blocks"))
                        * Exposition.number(config.label("block_size")))
            .getSum(),
        (long) text.sum("prompt_tokens_total"),
        (long) text.sum("generation_tokens_total"),
        new Traffic(
            text.sum("nixl_xfer_time_seconds_count"),
            text.sum("nixl_xfer_time_seconds_sum"),
            text.sum("nixl_bytes_transferred_sum")));
  }

  private static Figures ofSglang(Exposition text) {
    return new Figures(
        text.started(),
        (int) text.gauge("num_running_reqs").getSum(),
        (int) SGLANG_QUEUES.stream().mapToDouble(queue -> text.gauge(queue).getSum()).sum(),
        text.gauge("token_usage").getAverage(),
        text.gauge("max_total_num_tokens").getSum(),
        (long) text.sum("prompt_tokens_total"),
        (long) text.sum("generation_tokens_total"),
        new Traffic(
            text.sum("kv_transfer_latency_ms_count"),
            text.sum("kv_transfer_latency_ms_sum") / 1e3,
            text.sum("kv_transfer_total_mb_sum") * (1 << 20)));
  }
}
