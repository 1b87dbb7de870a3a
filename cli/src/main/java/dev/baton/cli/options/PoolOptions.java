package dev.baton.cli.options;

import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Flags that say where a router's nodes are, and what they run. */
public final class PoolOptions {
  enum Kind {
    BATON,
    VLLM,
    SGLANG
  }

  private static final Pattern POOL_SETTING =
      Pattern.compile(
          "[a-z0-9]+\\.(kind|served-model-name|disaggregate|prefill-url|decode-url|pod-selector|bootstrap-port|max-num-seqs|ttft-limit|gap-limit)");

  @Option(
      names = "--pool",
      paramLabel = "baton|vllm|sglang",
      description = "What the nodes run. Default: baton. The others need no --model.")
  @Nullable Kind pool;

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
        "A setting of a further pool, such as big.kind=vllm or big.decode-url=URL,URL. Repeat for more.",
        "The others are prefill-url, pod-selector, served-model-name, disaggregate, max-num-seqs, bootstrap-port, ttft-limit and gap-limit."
      })
  List<Map.Entry<String, String>> pools = new ArrayList<>();

  /** Variables for the router's process. */
  public Map<String, String> secrets() {
    return Secret.WORKER_API_KEY.with(workerApiKey);
  }

  static final class PoolSetting implements CommandLine.ITypeConverter<Map.Entry<String, String>> {
    @Override
    public Map.Entry<String, String> convert(String text) {
      String[] parts = text.split("=", 2);
      if (parts.length < 2 || !POOL_SETTING.matcher(parts[0]).matches()) {
        throw new CommandLine.TypeConversionException(
            "'%s' must match %s=VALUE; a pool's key goes in BATON_POOLS_NAME_WORKER_API_KEY"
                .formatted(parts[0], POOL_SETTING.pattern().replace("\\", "")));
      }
      return Map.entry(parts[0], parts[1]);
    }
  }
}
