package dev.baton.router;

import dev.baton.model.LoadFormat;
import dev.baton.model.hub.Hub;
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
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.util.Assert;

/**
 * The router's settings. Those from {@code pool} to {@code workerApiKey} are the default pool's
 * {@link PoolSettings}.
 *
 * @param port 0 takes a free one
 * @param shutdownTimeout how long requests get to finish once the router is told to stop
 * @param pools further pools, by name
 */
@ConfigurationProperties("baton")
public record RouterProperties(
    @DefaultValue("127.0.0.1") String host,
    @DefaultValue("8000") int port,
    @DefaultValue("5m") @DurationUnit(ChronoUnit.SECONDS) Duration shutdownTimeout,
    @DefaultValue("baton") PoolKind pool,
    @DefaultValue("") String model,
    @DefaultValue(PoolSettings.MAIN) String revision,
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
    @DefaultValue(PoolSettings.BOOTSTRAP_PORT) int bootstrapPort,
    @DefaultValue(PoolSettings.MAX_NUM_SEQS) int maxNumSeqs,
    @DefaultValue("") String workerApiKey,
    @DefaultValue Map<String, PoolSettings> pools) {
  public RouterProperties {
    Assert.isTrue(port >= 0 && port <= 65_535, "baton.port must be from 0 to 65535, not " + port);
    requireWait("baton.shutdown-timeout", shutdownTimeout);
    // The nodes of other pools may share the variables of the model, its revision and its length.
    boolean isOwn = !pool.isForeign();
    PoolSettings first =
        new PoolSettings(
            pool,
            !isOwn ? "" : model.isBlank() ? Hub.DEFAULT_MODEL : model,
            isOwn ? revision : PoolSettings.MAIN,
            loadFormat,
            generationConfig,
            chatTemplate,
            isOwn ? maxModelLen : "",
            servedModelName,
            disaggregate,
            nodeUrl,
            prefillUrl,
            decodeUrl,
            podSelector,
            bootstrapPort,
            maxNumSeqs,
            workerApiKey);
    boolean isWanted = first.hasNodes() || (isOwn && !model.isBlank()) || pools.isEmpty();
    Assert.isTrue(
        isWanted
            || (!loadFormat.isDummy()
                && generationConfig == SamplingDefaults.Source.AUTO
                && chatTemplate.isBlank()),
        "baton.load-format, baton.generation-config and baton.chat-template are the default pool's,"
            + " and there is none; a further pool has its own, as in baton.pools.NAME.chat-template");
    pools = gather(isWanted ? first : null, pools);
  }

  /**
   * Every pool, the default one first. That is left out if it has neither nodes nor a model, and
   * there are others.
   */
  @Override
  public Map<String, PoolSettings> pools() {
    return pools;
  }

  boolean hasBatonPool() {
    return pools.values().stream().anyMatch(pool -> !pool.kind().isForeign());
  }

  private static Map<String, PoolSettings> gather(
      @Nullable PoolSettings first, Map<String, PoolSettings> others) {
    Map<String, PoolSettings> all = new LinkedHashMap<>();
    if (first != null) {
      all.put(PoolSettings.DEFAULT_NAME, first.checked("baton."));
    }
    // Spring reads a-b and ab as one name, and would mix their settings.
    Set<String> names = new HashSet<>(Set.of(PoolSettings.DEFAULT_NAME));
    new TreeMap<>(others)
        .forEach((name, pool) -> {
          Assert.isTrue(
              name.matches("[a-z0-9]+(-[a-z0-9]+)*") && !name.equals(PoolSettings.DEFAULT_NAME),
              "a pool's name must be lower-case letters, digits and hyphens other than 'default', not '%s'"
                  .formatted(name));
          Assert.isTrue(
              names.add(name.replace("-", "")),
              "two pools' names are '%s' without their hyphens; rename one. In a variable, write a hyphen as _"
                  .formatted(name.replace("-", "")));
          all.put(name, pool.checked("baton.pools." + name + "."));
        });
    Set<Object> seen = new HashSet<>();
    for (PoolSettings pool : all.values()) {
      pool.urls()
          .forEach(url -> Assert.isTrue(seen.add(url), "the node " + url + " is listed twice"));
      for (String name : pool.servedModelName()) {
        Assert.isTrue(
            seen.add(name),
            "two pools serve the model %s; give one another served-model-name".formatted(name));
      }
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
