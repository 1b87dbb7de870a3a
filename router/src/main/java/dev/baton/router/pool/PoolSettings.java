package dev.baton.router.pool;

import dev.baton.model.LoadFormat;
import dev.baton.protocol.TokenCount;
import dev.baton.router.access.Secrets;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.routing.PoolKind;
import dev.baton.routing.load.Load;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;
import org.springframework.util.StringUtils;

/**
 * Where a pool's nodes are, and what they run.
 *
 * @param model a folder or a hub id. It and what follows, to {@code maxModelLen}, are for Baton's
 *     nodes alone.
 * @param loadFormat that of the nodes; only whether it is dummy counts
 * @param chatTemplate a file that takes the place of the model's template, or empty
 * @param maxModelLen a {@link TokenCount} that lowers the nodes' own limit, or empty
 * @param servedModelName what clients call the model, which answers name by the first; empty for
 *     what foreign workers call it
 * @param nodeUrl Baton's nodes in any role
 * @param podSelector the labels of the Pods that hold nodes; empty outside Kubernetes
 * @param bootstrapPort where SGLang's prefill workers meet its decode workers
 * @param maxNumSeqs requests that a foreign decode worker is given at once
 * @param workerApiKey what foreign workers ask for; empty if nothing
 */
public record PoolSettings(
    @DefaultValue("baton") PoolKind kind,
    @DefaultValue("") String model,
    @DefaultValue(MAIN) String revision,
    @DefaultValue("auto") LoadFormat loadFormat,
    @DefaultValue("auto") SamplingDefaults.Source generationConfig,
    @DefaultValue("") String chatTemplate,
    @DefaultValue("") String maxModelLen,
    @DefaultValue List<String> servedModelName,
    @DefaultValue("auto") Disaggregation disaggregate,
    @DefaultValue List<URI> nodeUrl,
    @DefaultValue List<URI> prefillUrl,
    @DefaultValue List<URI> decodeUrl,
    @DefaultValue("") String podSelector,
    @DefaultValue(BOOTSTRAP_PORT) int bootstrapPort,
    @DefaultValue(MAX_NUM_SEQS) int maxNumSeqs,
    @DefaultValue("") String workerApiKey) {
  /** The pool that the router's own settings describe. */
  public static final String DEFAULT_NAME = "default";

  public static final String MAIN = "main";
  public static final String BOOTSTRAP_PORT = "8998";
  public static final String MAX_NUM_SEQS = "1024";

  /** Whether any nodes are named. */
  public boolean hasNodes() {
    return !(podSelector.isBlank() && urls().isEmpty());
  }

  public List<URI> urls() {
    return Stream.of(nodeUrl, prefillUrl, decodeUrl).flatMap(List::stream).toList();
  }

  /** These settings in their normal form. A complaint starts their names with {@code prefix}. */
  public PoolSettings checked(String prefix) {
    Assert.isTrue(
        nodeUrl.isEmpty() || !kind.isForeign(),
        "%1$snode-url is for Baton's nodes, which report their roles; list other workers in %1$sprefill-url and %1$sdecode-url"
            .formatted(prefix));
    if (kind.isForeign()) {
      requireNoModel(prefix);
    } else {
      Assert.hasText(model, prefix + "model must name a model folder or a hub id");
    }
    if (!podSelector.isBlank()) {
      Assert.isTrue(
          urls().isEmpty(),
          "%1$spod-selector finds the nodes, so leave out %1$snode-url, %1$sprefill-url and %1$sdecode-url"
              .formatted(prefix));
    } else if (kind.isForeign() || hasNodes()) {
      requireBothRoles(prefix);
    }
    Assert.isTrue(
        bootstrapPort >= 1 && bootstrapPort <= 65_535,
        prefix + "bootstrap-port must be from 1 to 65535");
    // Baton's own nodes read the same variable, and take larger values.
    Assert.isTrue(
        maxNumSeqs >= 1 && (maxNumSeqs <= Load.MAX_ATTEMPTS || !kind.isForeign()),
        prefix + "max-num-seqs must be from 1 to " + Load.MAX_ATTEMPTS);
    return new PoolSettings(
        kind,
        model.strip(),
        revision,
        loadFormat,
        generationConfig,
        chatTemplate,
        TokenCount.parse(prefix + "max-model-len", maxModelLen).isPresent() ? maxModelLen : "",
        servedNames(),
        disaggregate,
        origins(prefix + "node-url", nodeUrl),
        origins(prefix + "prefill-url", prefillUrl),
        origins(prefix + "decode-url", decodeUrl),
        podSelector,
        bootstrapPort,
        maxNumSeqs,
        Secrets.checked(prefix + "worker-api-key", workerApiKey));
  }

  public int lengthLimit() {
    return TokenCount.parse("max-model-len", maxModelLen).orElse(Integer.MAX_VALUE);
  }

  private List<String> servedNames() {
    List<String> names =
        servedModelName.stream()
            .map(String::strip)
            .filter(StringUtils::hasText)
            .distinct()
            .toList();
    return names.isEmpty() && !kind.isForeign() ? List.of(model.strip()) : names;
  }

  private void requireNoModel(String prefix) {
    String complaint = prefix + "%s is for Baton's own nodes; %s";
    String theirs = "give it to vLLM's or SGLang's workers themselves";
    Assert.isTrue(
        model.isBlank(),
        complaint.formatted("model", "what the workers call theirs is served-model-name"));
    Assert.isTrue(revision.equals(MAIN), complaint.formatted("revision", theirs));
    Assert.isTrue(!loadFormat.isDummy(), complaint.formatted("load-format", theirs));
    Assert.isTrue(chatTemplate.isBlank(), complaint.formatted("chat-template", theirs));
    Assert.isTrue(maxModelLen.isBlank(), complaint.formatted("max-model-len", theirs));
    Assert.isTrue(
        generationConfig == SamplingDefaults.Source.AUTO,
        complaint.formatted(
            "generation-config",
            "start vLLM's workers with --generation-config vllm, and SGLang's with --sampling-defaults openai"));
  }

  private void requireBothRoles(String prefix) {
    Assert.isTrue(
        !decodeUrl.isEmpty() || !nodeUrl.isEmpty(),
        kind.isForeign()
            ? prefix + "decode-url must list at least one decode node"
            : "%1$snode-url or %1$sdecode-url must list at least one node".formatted(prefix));
    Assert.isTrue(
        disaggregate != Disaggregation.ALWAYS
            || !prefillUrl.isEmpty()
            || (!nodeUrl.isEmpty() && urls().size() > 1),
        "%1$sdisaggregate is always, so %1$sprefill-url must list at least one prefill node%2$s"
            .formatted(
                prefix, kind.isForeign() ? "" : ", or " + prefix + "node-url a second node"));
  }

  private static List<URI> origins(String property, List<URI> urls) {
    for (URI url : urls) {
      Assert.isTrue(
          ("http".equals(url.getScheme()) || "https".equals(url.getScheme()))
              && url.getHost() != null
              && (url.getPath().isEmpty() || url.getPath().equals("/")),
          "%s must look like http://host:port, not %s".formatted(property, url));
    }
    return urls.stream()
        .map(url -> URI.create(url.getScheme() + "://" + url.getRawAuthority()))
        .toList();
  }

  @Override
  public String toString() {
    return "PoolSettings[" + kind + "]"; // without the key
  }
}
