package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.web.bind.annotation.RequestMapping;
import tools.jackson.databind.JsonNode;

class OpenApiTest {
  private static final Pattern FIELD = Pattern.compile("`(\\w+)[\\w.]*`");
  private static final Pattern VARIABLE = Pattern.compile("\\{.*?}");

  @RegisterExtension static final Rig rig = Rig.SHARED;

  private final JsonNode api = rig.send(rig.keyless("/openapi.json")).join().json();

  @Test
  void itDescribesExactlyTheRoutersRoutes() throws ClassNotFoundException {
    Set<String> real = new HashSet<>();
    for (BeanDefinition bean :
        new ClassPathScanningCandidateComponentProvider(true)
            .findCandidateComponents(RouterApplication.class.getPackageName())) {
      for (Method method : Class.forName(bean.getBeanClassName()).getDeclaredMethods()) {
        var mapping = AnnotatedElementUtils.findMergedAnnotation(method, RequestMapping.class);
        for (String path : mapping == null ? new String[0] : mapping.path()) {
          real.add(route(mapping.method()[0].name(), path));
        }
      }
    }
    Set<String> described = new HashSet<>();
    api.get("paths")
        .forEachEntry((path, verbs) ->
            verbs.propertyNames().forEach(verb -> described.add(route(verb, path))));
    assertThat(described).containsExactlyInAnyOrderElementsOf(real);
  }

  @Test
  void itHasExactlyTheFieldsOfTheManual() throws IOException {
    String manual = Files.readString(Path.of(System.getProperty("baton.root"), "docs/api.md"));
    Set<String> listed = new HashSet<>(Set.of("messages", "prompt"));
    manual
        .substring(manual.indexOf("| field | default |"))
        .lines()
        .takeWhile(line -> line.startsWith("|"))
        .flatMap(line -> FIELD.matcher(line.split("\\|", -1)[1]).results())
        .forEach(field -> listed.add(field.group(1)));
    Set<String> described = new HashSet<>(fields(schema("ChatRequest")).keySet());
    described.addAll(fields(schema("CompletionRequest")).keySet());
    assertThat(described).containsExactlyInAnyOrderElementsOf(listed);
  }

  @ParameterizedTest
  @ValueSource(strings = {"ChatRequest", "CompletionRequest"})
  void theRouterRefusesAFieldOutsideItsTypeOrRange(String request) {
    Map<String, JsonNode> fields = fields(schema(request));
    fields.keySet().removeAll(Set.of("messages", "prompt"));
    rig.script(says(rig.eos));
    fields.forEach((name, schema) -> {
      Set<Object> wrong =
          new HashSet<>(Set.of(schema.path("type").asString("").equals("number") ? "'a'" : "0.5"));
      if (schema.has("minimum")) {
        wrong.add(schema.get("minimum").asDouble() - 1);
      }
      if (schema.has("maximum")) {
        wrong.add(schema.get("maximum").asDouble() + 1);
      }
      for (Object value : wrong) {
        String field = ",'" + name + "':" + value;
        Reply reply =
            request.equals("ChatRequest")
                ? rig.chat(field)
                : rig.post("/v1/completions", "{'prompt':'Hi'" + field + "}");
        reply.error(400, name);
      }
    });
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ",'return_token_ids':true,'prompt_logprobs':1",
        ",'stream':true,'stream_options':{'include_usage':true}"
      })
  void everyFieldOfAnAnswerIsDescribed(String stream) {
    rig.script(
        says(
            rig.spell(
                "<think>Hm</think>So<tool_call>{\"name\":\"f\",\"arguments\":{}}</tool_call>")));
    rig.chat(",'logprobs':true,'top_logprobs':1,'tools':[{'function':{'name':'f'}}]" + stream)
        .parts()
        .forEach(part -> assertDescribed(part, schema("ChatAnswer")));
    rig.complete(",'logprobs':1" + stream)
        .parts()
        .forEach(part -> assertDescribed(part, schema("CompletionAnswer")));
  }

  private void assertDescribed(JsonNode value, JsonNode schema) {
    if (value.isArray()) {
      value.forEach(item -> assertDescribed(item, resolved(schema).required("items")));
    } else if (!schema.has("additionalProperties")) {
      Map<String, JsonNode> fields = fields(schema);
      value.forEachEntry((name, member) -> {
        assertThat(fields).containsKey(name);
        assertDescribed(member, fields.get(name));
      });
    }
  }

  private JsonNode schema(String name) {
    return api.requiredAt("/components/schemas/" + name);
  }

  private JsonNode resolved(JsonNode schema) {
    return schema.has("$ref") ? api.requiredAt(schema.get("$ref").asString().substring(1)) : schema;
  }

  private Map<String, JsonNode> fields(JsonNode schema) {
    if (schema.has("$ref")) {
      return fields(resolved(schema));
    }
    Map<String, JsonNode> fields = new TreeMap<>();
    schema.path("allOf").forEach(part -> fields.putAll(fields(part)));
    schema.path("properties").forEachEntry(fields::put);
    return fields;
  }

  private static String route(String verb, String path) {
    return verb.toUpperCase(Locale.ROOT) + " " + VARIABLE.matcher(path).replaceAll("{}");
  }
}
