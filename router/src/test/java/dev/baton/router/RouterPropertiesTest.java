package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.hub.Hub;
import dev.baton.router.pool.PoolSettings;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;

class RouterPropertiesTest {
  private static final String FURTHER = "--baton.pools.b.model=org/b";

  @Test
  void theDefaultPoolIsThereIfItHasAModelOrNodesOrIsAlone() {
    assertThat(pools(Map.of()).get("default").model()).isEqualTo(Hub.DEFAULT_MODEL);
    assertThat(pools(Map.of(), FURTHER)).containsOnlyKeys("b");
    assertThat(pools(Map.of("BATON_MODEL", "org/a"), FURTHER)).containsOnlyKeys("default", "b");
    assertThat(pools(Map.of(), FURTHER, "--baton.node-url=http://a:1")).hasSize(2);
  }

  @Test
  void aSettingOfADefaultPoolThatIsNotThereIsNotDropped() {
    assertThatThrownBy(() -> pools(Map.of(), FURTHER, "--baton.chat-template=t.jinja"))
        .rootCause()
        .hasMessageContaining("baton.pools.NAME.chat-template");
  }

  @Test
  void aVariableSpellsAHyphenAsAnUnderscore() {
    Map<String, PoolSettings> pools =
        pools(
            Map.of("BATON_POOLS_BIG_32B_WORKER_API_KEY", "key"),
            "--baton.pools.big.model=org/big",
            "--baton.pools.big-32b.kind=vllm",
            "--baton.pools.big-32b.decode-url=http://a:1");

    assertThat(pools.values()).extracting(PoolSettings::workerApiKey).containsExactly("", "key");
  }

  private static Map<String, PoolSettings> pools(Map<String, Object> variables, String... flags) {
    List<PropertySource<?>> sources =
        List.of(
            new SimpleCommandLinePropertySource(flags),
            new SystemEnvironmentPropertySource(
                StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME, variables));
    return new Binder(ConfigurationPropertySources.from(sources))
        .bindOrCreate("baton", RouterProperties.class)
        .pools();
  }
}
