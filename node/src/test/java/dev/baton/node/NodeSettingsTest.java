package dev.baton.node;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.protocol.ClusterToken;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class NodeSettingsTest {
  private static final String BEYOND_LOOPBACK = "192.0.2.1";

  @ParameterizedTest
  @ValueSource(strings = {"", " \n"})
  void aNodeBeyondLoopbackNeedsTheClusterToken(String blank) {
    assertThatException()
        .isThrownBy(() -> bind(Map.of("host", BEYOND_LOOPBACK, "cluster-token", blank)))
        .havingRootCause()
        .withMessageContaining("beyond loopback, so set BATON_CLUSTER_TOKEN");
  }

  @Test
  void theTokenMayEndInALineBreakAndIsNeverPrinted() {
    NodeSettings settings = bind(Map.of("host", BEYOND_LOOPBACK, "cluster-token", "hush,1\n"));

    assertThat(ClusterToken.of(settings.clusterToken()).derive("test"))
        .isEqualTo(ClusterToken.of("hush,1").derive("test"));
    assertThat(settings.toString()).doesNotContain("hush");
  }

  @Test
  void thePortAndTheEncryptionReachTheKvLinks() {
    assertThat(bind(Map.of("kv-port", "8101", "encryption", "off")).transfer())
        .isEqualTo(bind(Map.of()).transfer().withPort(8101).withEncryption(false))
        .isNotEqualTo(bind(Map.of()).transfer().withPort(8101));
  }

  @ParameterizedTest
  @ValueSource(strings = {"lease-term", "pass-timeout", "drain-timeout"})
  void aTimeWithoutItsUnitIsInSeconds(String flag) {
    assertThat(bind(Map.of(flag, "1800")).limits())
        .isEqualTo(bind(Map.of(flag, "30m")).limits())
        .isNotEqualTo(bind(Map.of()).limits());
  }

  @ParameterizedTest
  @ValueSource(strings = {"lease-term", "pass-timeout", "drain-timeout"})
  void aTimeUnderASecondIsRefusedByName(String flag) {
    assertThatException()
        .isThrownBy(() -> bind(Map.of(flag, "30ms")))
        .havingRootCause()
        .withMessage("--" + flag + " must be from 1s to 1d");
  }

  @Test
  void onTheCpuEveryStageIsOnTheHost() {
    NodeSettings settings = bind(Map.of("device", "cpu", "devices", "0,1", "split", "1,3"));
    List<Placement> stages = settings.stages(settings.openDevices(), 4);
    assertThat(stages)
        .extracting(Placement::layers)
        .containsExactly(new Layers(0, 1, 4), new Layers(1, 4, 4));
    assertThat(Placement.devices(stages)).hasSize(1);
  }

  @Test
  void twoWaysToChooseTheGpuAreRefused() {
    assertThatException()
        .isThrownBy(() -> bind(Map.of("devices", "0,1", "device-index", "2")))
        .havingRootCause()
        .withMessageContaining("--devices and --device-index");
  }

  private static NodeSettings bind(Map<String, String> flags) {
    MapConfigurationPropertySource source = new MapConfigurationPropertySource();
    source.put("baton.model", "any");
    flags.forEach((name, value) -> source.put("baton." + name, value));
    return new Binder(source).bind("baton", NodeSettings.class).get();
  }
}
