package dev.baton.it;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.FileSystemUtils;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;

/** What values make of the chart with no cluster, as the release baton in the namespace llm. */
final class Chart {
  static final String POD = "/spec/template/spec";
  static final String CONTAINER = POD + "/containers/0";

  private Chart() {}

  static Map<String, JsonNode> render(String values) throws IOException {
    return render(Release.CHART, values);
  }

  /** By kind and name. */
  static Map<String, JsonNode> render(Path chart, String values) throws IOException {
    Map<String, JsonNode> objects = new HashMap<>();
    for (Object document : new Yaml().loadAll(template(chart, values))) {
      JsonNode object = Wire.JSON.valueToTree(document);
      objects.put(
          object.path("kind").asString() + "/" + object.at("/metadata/name").asString(), object);
    }
    return objects;
  }

  private static String template(Path chart, String values) throws IOException {
    DeployTools.assumeInstalled();
    Path home = Files.createTempDirectory("helm");
    try {
      Path file = Files.writeString(home.resolve("values.yaml"), values);
      return DeployTools.run(
          DeployTools.program(
              "helm", home, "template", "baton", chart.toString(), "-n=llm", "-f=" + file));
    } finally {
      FileSystemUtils.deleteRecursively(home);
    }
  }

  static List<String> command(JsonNode container) {
    return container.required("command").valueStream().map(JsonNode::asString).toList();
  }

  /** Each has its value, or else the name of its Secret. */
  static Map<String, String> variables(JsonNode container) {
    return container
        .required("env")
        .valueStream()
        .collect(
            Collectors.toMap(
                variable -> variable.required("name").asString(),
                variable ->
                    variable
                        .path("value")
                        .asString(variable.at("/valueFrom/secretKeyRef/name").asString())));
  }

  static Stream<String> arguments(Map<String, JsonNode> objects, String component) {
    JsonNode deployment = objects.get("Deployment/baton-" + component);
    return deployment.requiredAt(CONTAINER + "/args").valueStream().map(JsonNode::asString);
  }
}
