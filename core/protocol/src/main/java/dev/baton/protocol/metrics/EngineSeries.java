package dev.baton.protocol.metrics;

import static java.util.Objects.requireNonNullElse;

import dev.baton.protocol.Drafts;
import dev.baton.protocol.NodeStatus;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** One of vLLM's series that describe an engine, and how it follows from a node's status. */
public record EngineSeries(String name, String help, ToDoubleFunction<NodeStatus> value) {
  public static final EngineSeries RUNNING =
      new EngineSeries(
          "vllm:num_requests_running", "Sequences in the batch", node -> node.counts().batched());

  public static final EngineSeries WAITING =
      new EngineSeries(
          "vllm:num_requests_waiting", "Sequences that wait for room", NodeStatus::waiting);

  public static final EngineSeries KV_USAGE =
      new EngineSeries(
          "vllm:kv_cache_usage_perc",
          "The share of the KV pool that is in use, from 0 to 1",
          node -> node.fullestPool().shareInUse());

  /** Micrometer makes a gauge that ends so into an info metric, which is always 1. */
  public static final EngineSeries CACHE_CONFIG =
      new EngineSeries("vllm:cache_config.info", "The size of the KV pool", _ -> 1);

  public static final List<EngineSeries> COUNTERS =
      List.of(
          new EngineSeries(
              "vllm:prompt_tokens",
              "Tokens of prompts, cached or not",
              node -> node.counts().promptTokens()),
          new EngineSeries(
              "vllm:generation_tokens", "Tokens that were drawn", NodeStatus::tokensGenerated),
          new EngineSeries(
              "vllm:prefix_cache_queries",
              "Tokens that were looked up in the prefix cache",
              node -> node.counts().promptTokens()),
          new EngineSeries(
              "vllm:prefix_cache_hits",
              "Tokens that were found in the prefix cache",
              node -> node.counts().cachedPromptTokens()),
          new EngineSeries(
              "vllm:num_preemptions",
              "Times that a sequence has given up its blocks",
              node -> node.counts().preemptions()),
          new EngineSeries(
              "vllm:spec_decode_num_draft_tokens",
              "Guessed tokens that were verified",
              node -> requireNonNullElse(node.drafts(), Drafts.NONE).drafted()),
          new EngineSeries(
              "vllm:spec_decode_num_accepted_tokens",
              "Guessed tokens that were right",
              node -> requireNonNullElse(node.drafts(), Drafts.NONE).accepted()));

  public double of(NodeStatus node) {
    return value.applyAsDouble(node);
  }

  /** The names and values of the labels that each of vLLM's series has, in turn. */
  public static String[] labels(String model) {
    return new String[] {"model_name", model, "engine", "0"};
  }

  /** The further labels of {@link #CACHE_CONFIG}, for these nodes together. */
  public static String[] cacheLabels(List<NodeStatus> nodes) {
    int blocks = nodes.stream().mapToInt(node -> node.blocks().total()).sum();
    int blockSize = nodes.getFirst().fingerprint().blockSize();
    return new String[] {"block_size", "" + blockSize, "num_gpu_blocks", "" + blocks};
  }
}
