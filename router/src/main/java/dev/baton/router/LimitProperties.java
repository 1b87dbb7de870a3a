package dev.baton.router;

import dev.baton.protocol.LatencyLimits;
import dev.baton.protocol.Millis;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.Assert;

/**
 * The latency limits as they were written, in milliseconds. An empty one was not given.
 *
 * @param pools the limits that further pools have in place of the router's, by name
 */
@ConfigurationProperties("baton")
record LimitProperties(
    @DefaultValue("") String ttftLimit,
    @DefaultValue("") String gapLimit,
    @DefaultValue Map<String, Own> pools) {

  record Own(@DefaultValue("") String ttftLimit, @DefaultValue("") String gapLimit) {}

  LatencyLimits of(String pool) {
    Own own = pools.getOrDefault(pool, new Own("", ""));
    return LatencyLimits.ofMillis(
        millis(pool, "ttft-limit", ttftLimit, own.ttftLimit()),
        millis(pool, "gap-limit", gapLimit, own.gapLimit()));
  }

  void requireOnly(Set<String> known) {
    pools
        .keySet()
        .forEach(name ->
            Assert.isTrue(
                known.contains(name),
                "baton.pools.%s has a limit, but there is no such pool".formatted(name)));
  }

  private static @Nullable Double millis(String pool, String name, String shared, String own) {
    Double routers = shared.isBlank() ? null : Millis.parse("baton." + name, shared);
    if (own.isBlank()) {
      return routers;
    }
    return Millis.parse("baton.pools.%s.%s".formatted(pool, name), own);
  }
}
