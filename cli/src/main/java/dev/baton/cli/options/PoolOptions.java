package dev.baton.cli.options;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags that say where a router's nodes are, and what they run. */
public final class PoolOptions {
  enum Kind {
    BATON,
    VLLM,
    SGLANG
  }

  @Option(
      names = "--pool",
      paramLabel = "baton|vllm|sglang",
      description = "What the nodes run. Default: baton. The others need no --model.")
  @Nullable Kind pool;

  @Option(
      names = "--max-model-len",
      paramLabel = "N",
      description =
          "Tokens in a prompt and its answer, if fewer than Baton's nodes take. Default: theirs.")
  @Nullable String maxModelLen;

  @Option(
      names = "--node-url",
      split = ",",
      paramLabel = "URL",
      description = "A node of Baton's in any role, as http://host:port. Repeat for more.")
  List<URI> nodeUrl = new ArrayList<>();

  @Option(
      names = "--prefill-url",
      split = ",",
      paramLabel = "URL",
      description = "A prefill node, as http://host:port. Repeat for more.")
  List<URI> prefillUrl = new ArrayList<>();

  @Option(
      names = "--decode-url",
      split = ",",
      paramLabel = "URL",
      description = "A decode node, as http://host:port. Repeat for more.")
  List<URI> decodeUrl = new ArrayList<>();

  @Option(
      names = "--pod-selector",
      paramLabel = "LABELS",
      description =
          "In Kubernetes, finds nodes in the ready Pods that these labels select, such as app=baton.")
  @Nullable String podSelector;

  @Option(
      names = "--bootstrap-port",
      paramLabel = "N",
      description = "SGLang's --disaggregation-bootstrap-port. Default: 8998.")
  @Nullable Integer bootstrapPort;

  @Option(
      names = "--max-num-seqs",
      paramLabel = "N",
      description = "Requests that a vLLM or SGLang decode worker gets at once. Default: 1024.")
  @Nullable Integer maxNumSeqs;

  @Option(
      names = "--worker-api-key",
      paramLabel = "KEY",
      description = "The --api-key of vLLM's or SGLang's workers.")
  @Nullable String workerApiKey;

  /** By {@code NAME.SETTING}. */
  @Option(
      names = "--pools",
      paramLabel = "NAME.SETTING=VALUE",
      converter = PoolSetting.class,
      description = {
        "A setting of a further pool, such as big.model=ID, big.kind=vllm or big.node-url=URL,URL. Repeat for more.",
        "A pool has what the flags give the default one: its model, names, template, nodes and latency limits."
      })
  List<Map.Entry<String, String>> pools = new ArrayList<>();

  /** Variables for the router's process. */
  public Map<String, String> secrets() {
    return Secret.WORKER_API_KEY.with(workerApiKey);
  }
}
