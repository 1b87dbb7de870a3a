package dev.baton.router.pool;

import dev.baton.router.access.Secrets;
import dev.baton.routing.PoolKind;
import dev.baton.routing.load.Load;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * Where a pool's nodes are, and what they run.
 *
 * @param servedModelName what clients call the model; empty for what foreign workers call it
 * @param nodeUrl Baton's nodes in any role
 * @param podSelector the labels of the Pods that hold nodes; empty outside Kubernetes
 * @param bootstrapPort where SGLang's prefill workers meet its decode workers
 * @param maxNumSeqs requests that a foreign decode worker is given at once
 * @param workerApiKey what foreign workers ask for; empty if nothing
 */
public record PoolSettings(
    @DefaultValue("baton") PoolKind kind,
    @DefaultValue("") String servedModelName,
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
    if (podSelector.isBlank()) {
      requireBothRoles(prefix);
    } else {
      Assert.isTrue(
          urls().isEmpty(),
          "%1$spod-selector finds the nodes, so leave out %1$snode-url, %1$sprefill-url and %1$sdecode-url"
              .formatted(prefix));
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
        servedModelName.strip(),
        disaggregate,
        origins(prefix + "node-url", nodeUrl),
        origins(prefix + "prefill-url", prefillUrl),
        origins(prefix + "decode-url", decodeUrl),
        podSelector,
        bootstrapPort,
        maxNumSeqs,
        Secrets.checked(prefix + "worker-api-key", workerApiKey));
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
