package dev.baton.it;

import static dev.baton.it.Chart.CONTAINER;
import static dev.baton.it.Chart.POD;
import static dev.baton.it.Chart.arguments;
import static dev.baton.it.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What values make of every Pod, and of the objects beside them. */
@Tag("slow")
class ChartPodsTest {
  @Test
  void theMoreSpecificValueWinsAndExtrasAddUp() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            podDefaults:
              extraEnv: [{name: A, value: all}, {name: B, value: all}]
            pools:
              default:
                servedModelName: "yes: #1"
                nodes: {flags: {kv-blocks: 1000000, checksums: true}}
                decode:
                  resources: {requests: {cpu: 4500m}}
                  flags: {checksums: false}
                  extraEnv: [{name: B, value: decode}]
                  disruptionBudget: {enabled: false}
            """);

    JsonNode decode = objects.get("Deployment/baton-decode").requiredAt(CONTAINER);
    assertThat(arguments(objects, "decode"))
        .contains("--kv-blocks=1000000", "--checksums=false", "--threads=4");
    assertThat(arguments(objects, "prefill")).contains("--checksums=true", "--threads=1");
    assertThat(arguments(objects, "router")).contains("--served-model-name=yes: #1");
    assertThat(decode.required("env").findValuesAsString("value")).containsExactly("all", "decode");
    assertThat(decode.requiredAt("/resources/requests/memory").asString()).isEqualTo("2Gi");
    assertThat(objects)
        .containsKey("PodDisruptionBudget/baton-prefill")
        .doesNotContainKey("PodDisruptionBudget/baton-decode");
  }

  @Test
  void aGracePeriodOutlastsItsDrainUnlessTheProcessHangs() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            router: {timeouts: {unrouteSeconds: 20, shutdownSeconds: 900}}
            pools: {default: {timeouts: {drainSeconds: 3000}}}
            """);

    String grace = POD + "/terminationGracePeriodSeconds";
    assertThat(arguments(objects, "decode")).contains("--drain-timeout=3000s");
    assertThat(objects.get("Deployment/baton-decode").requiredAt(grace).asInt())
        .isGreaterThan(3000);
    assertThat(arguments(objects, "router")).contains("--shutdown-timeout=900s");
    assertThat(objects.get("Deployment/baton-router").requiredAt(grace).asInt()).isGreaterThan(920);
    String hung = CONTAINER + "/livenessProbe/terminationGracePeriodSeconds";
    assertThat(objects.get("Deployment/baton-decode").requiredAt(hung).asInt()).isEqualTo(30);
  }

  @Test
  void anExistingSecretIsNotGeneratedAndNodesGetNoClientsKey() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            secrets:
              clusterToken: {existingSecret: mine, key: shared}
              hubToken: {existingSecret: hub}
            """);

    assertThat(objects.get("Secret/baton").required("data").propertyNames())
        .containsExactlyInAnyOrder("api-key", "operator-token");
    assertThat(objects.get("Deployment/baton-decode").findValues("secretKeyRef"))
        .map(secret -> secret.required("name").asString() + "/" + secret.required("key").asString())
        .containsExactly("mine/shared", "hub/token");
  }

  @Test
  void furtherApiKeysReachOnlyRoutersAsAFile() throws IOException {
    Map<String, JsonNode> objects = render("secrets: {extraApiKeys: {existingSecret: teams}}");

    assertThat(arguments(objects, "router")).contains("--api-key-file=/api-keys/keys");
    assertThat(objects.get("Deployment/baton-router").findValue("secret"))
        .hasToString(
            "{\"items\":[{\"key\":\"api-keys\",\"path\":\"keys\"}],\"secretName\":\"teams\"}");
    assertThat(objects.get("Deployment/baton-decode").toString()).doesNotContain("teams");
  }

  @Test
  void initContainersAddUpAndTakeWhatTheyLackFromTheMainOne() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            podDefaults: {initContainers: [{name: all, image: other, volumeMounts: []}]}
            pools: {default: {decode: {initContainers: [{name: fetch, command: [cp, a, b]}]}}}
            """);

    JsonNode pod = objects.get("Deployment/baton-decode").requiredAt(POD);
    assertThat(pod.requiredAt("/initContainers/0/image").asString()).isEqualTo("other");
    assertThat(pod.requiredAt("/initContainers/0/volumeMounts")).isEmpty();
    for (String key : List.of("image", "securityContext", "volumeMounts")) {
      assertThat(pod.requiredAt("/initContainers/1/" + key))
          .isEqualTo(pod.requiredAt("/containers/0/" + key));
    }
    assertThat(objects.get("Deployment/baton-router").at(POD + "/initContainers")).hasSize(1);
    assertThat(objects.get("Pod/baton-check").findValue("initContainers")).isNull();
  }

  @Test
  void commonLabelsAreOnEveryObjectAndPodButInNoSelector() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            commonLabels: {team: ml}
            ingress: {enabled: true}
            monitoring: {serviceMonitor: {enabled: true}}
            extraObjects: [{apiVersion: v1, kind: ConfigMap, metadata: {name: own}}]
            """);

    assertThat(objects.values())
        .allSatisfy(object -> {
          assertThat(object.at("/metadata/labels/team").asString()).isEqualTo("ml");
          assertThat(object.findValues("selector").toString() + object.findValues("matchLabels"))
              .doesNotContain("team");
        });
    assertThat(objects.get("Deployment/baton-decode").at("/spec/template/metadata/labels/team"))
        .hasToString("\"ml\"");
  }

  /** Kubernetes refuses to change a selector, so no installed release could be upgraded. */
  @Test
  void selectorsStayAsTheyWereReleased() throws IOException {
    Map<String, JsonNode> objects = render("");

    String selector =
        """
        {"matchLabels":{"app.kubernetes.io/component":"%s","app.kubernetes.io/instance":"baton",\
        "app.kubernetes.io/name":"baton"%s}}\
        """;
    assertThat(objects.get("Deployment/baton-router").at("/spec/selector"))
        .hasToString(selector.formatted("router", ""));
    assertThat(objects.get("Deployment/baton-decode").at("/spec/selector"))
        .hasToString(selector.formatted("decode", ",\"baton/pool\":\"default\""));
  }

  @Test
  void anExtraObjectIsATemplateOnlyIfItIsAString() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            extraObjects:
              - {apiVersion: v1, kind: ConfigMap, metadata: {name: own}, data: {a: "{{ $labels.url }}"}}
              - |
                apiVersion: v1
                kind: ConfigMap
                metadata: {name: {{ .Release.Name }}-made}
            """);

    assertThat(objects.get("ConfigMap/own").at("/data/a").asString())
        .isEqualTo("{{ $labels.url }}");
    assertThat(objects).containsKey("ConfigMap/baton-made");
  }
}
