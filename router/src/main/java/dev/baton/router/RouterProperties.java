package dev.baton.router;

import dev.baton.model.LoadFormat;
import dev.baton.router.pool.PoolSettings;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.Assert;

/**
 * The router's settings. Those from {@code pool} to {@code workerApiKey} are the default pool's
 * {@link PoolSettings}.
 *
 * @param port 0 takes a free one
 * @param model a folder or a hub id, which only a pool of Baton's nodes needs
 * @param loadFormat that of Baton's nodes; only whether it is dummy counts
 * @param chatTemplate a file that takes the place of the model's template, or empty
 * @param shutdownTimeout how long requests get to finish once the router is told to stop
 * @param pools further pools, by name
 */
@ConfigurationProperties("baton")
public record RouterProperties(
    @DefaultValue("127.0.0.1") String host,
    @DefaultValue("8000") int port,
    @DefaultValue("") String model,
    @DefaultValue("main") String revision,
    @DefaultValue("auto") LoadFormat loadFormat,
    @DefaultValue("auto") SamplingDefaults.Source generationConfig,
    @DefaultValue("") String chatTemplate,
    @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS) Duration shutdownTimeout,
    @DefaultValue("baton") PoolKind pool,
    @DefaultValue("") String servedModelName,
    @DefaultValue("auto") Disaggregation disaggregate,
    @DefaultValue List<URI> nodeUrl,
    @DefaultValue List<URI> prefillUrl,
    @DefaultValue List<URI> decodeUrl,
    @DefaultValue("") String podSelector,
    @DefaultValue(PoolSettings.BOOTSTRAP_PORT) int bootstrapPort,
    @DefaultValue(PoolSettings.MAX_NUM_SEQS) int maxNumSeqs,
    @DefaultValue("") String workerApiKey,
    @DefaultValue Map<String, PoolSettings> pools) {
  public RouterProperties {
    Assert.isTrue(port >= 0 && port <= 65_535, "baton.port must be from 0 to 65535, not " + port);
    requireWait("baton.shutdown-timeout", shutdownTimeout);
    String name = servedModelName.isBlank() && !pool.isForeign() ? model : servedModelName;
    pools =
        gather(
            new PoolSettings(
                pool,
                name,
                disaggregate,
                nodeUrl,
                prefillUrl,
                decodeUrl,
                podSelector,
                bootstrapPort,
                maxNumSeqs,
                workerApiKey),
            pools);
    Assert.isTrue(
        !hasBatonPool(pools) || !model.isBlank(),
        "baton.model must name a model folder or a hub id");
    Assert.isTrue(
        hasBatonPool(pools) || !loadFormat.isDummy(),
        "baton.load-format is for Baton's own nodes; give it to vLLM's or SGLang's workers themselves");
    Assert.isTrue(
        hasBatonPool(pools) || generationConfig == SamplingDefaults.Source.AUTO,
        "baton.generation-config is for Baton's own nodes; start vLLM's workers with"
            + " --generation-config vllm, and SGLang's with --sampling-defaults openai");
    Assert.isTrue(
        hasBatonPool(pools) || chatTemplate.isBlank(),
        "baton.chat-template is for Baton's own nodes; give --chat-template to vLLM's or SGLang's"
            + " workers themselves");
  }

  /**
   * Every pool, the default one first. That is left out if it has no nodes and there are others.
   */
  @Override
  public Map<String, PoolSettings> pools() {
    return pools;
  }

  boolean hasBatonPool() {
    return hasBatonPool(pools);
  }

  private static boolean hasBatonPool(Map<String, PoolSettings> pools) {
    return pools.values().stream().anyMatch(pool -> !pool.kind().isForeign());
  }

  private static Map<String, PoolSettings> gather(
      PoolSettings first, Map<String, PoolSettings> others) {
    Map<String, PoolSettings> all = new LinkedHashMap<>();
    if (first.hasNodes() || others.isEmpty()) {
      all.put(PoolSettings.DEFAULT_NAME, first.checked("baton."));
    }
    new TreeMap<>(others)
        .forEach((name, pool) -> {
          String prefix = "baton.pools." + name + ".";
          Assert.isTrue(
              name.matches("[a-z0-9]+") && !name.equals(PoolSettings.DEFAULT_NAME),
              "a pool's name must be lower-case letters and digits other than 'default', not '"
                  + name
                  + "'");
          Assert.isTrue(pool.kind().isForeign(), prefix + "kind must be vllm or sglang");
          all.put(name, pool.checked(prefix));
        });
    Set<Object> seen = new HashSet<>();
    for (PoolSettings pool : all.values()) {
      pool.urls()
          .forEach(url -> Assert.isTrue(seen.add(url), "the node " + url + " is listed twice"));
      String model = pool.servedModelName();
      Assert.isTrue(model.isEmpty() || seen.add(model), "two pools serve the model " + model);
    }
    return Collections.unmodifiableMap(all);
  }

  static void requireWait(String property, Duration wait) {
    Assert.isTrue(
        !wait.isNegative() && wait.compareTo(Duration.ofDays(1)) <= 0,
        property + " must be from 0s to 1d");
  }

  @Override
  public String toString() {
    return "RouterProperties" + pools; // without the workers' key
  }
}
