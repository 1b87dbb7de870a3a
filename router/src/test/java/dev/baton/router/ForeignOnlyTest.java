package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import tools.jackson.databind.JsonNode;

/** A router with no model folder, set up by variables as in a Pod. */
class ForeignOnlyTest {
  private final HttpClient http = HttpClient.newHttpClient();
  private int port;

  @Test
  void itNamesWhatIsWrongAndLetsAStoppingWorkerFinishItsStream()
      throws IOException, InterruptedException {
    try (Engine open = new Engine("open", "", Role.DECODE);
        Engine locked = new Engine("locked", "secret", Role.DECODE);
        var router =
            start(
                Map.of(
                    "BATON_POOL", "sglang",
                    "BATON_DECODE_URL", open.urls(Role.DECODE),
                    "BATON_POOLS_B_KIND", "vllm",
                    "BATON_POOLS_B_SERVED_MODEL_NAME", "locked",
                    "BATON_POOLS_B_WORKER_API_KEY", "wrong",
                    "BATON_POOLS_B_DECODE_URL", locked.urls(Role.DECODE)))) {
      port = Rig.portOf(router);
      await()
          .until(() -> cluster().at("/nodes/1/problem").stringValue().contains("worker-api-key"));
      await().until(() -> get("/health").status() == 200);
      assertThat(
              new Reply(http.send(completion("locked"), HttpResponse.BodyHandlers.ofString()))
                  .error(503, null))
          .contains("no decode node");

      CountDownLatch down = new CountDownLatch(1);
      open.next(
          Role.DECODE,
          request -> {
            request.event("1");
            down.await();
            request.event("[DONE]");
            request.end();
          });
      Stream<String> lines =
          http.send(completion("open"), HttpResponse.BodyHandlers.ofLines()).body();
      open.close();
      await().until(() -> cluster().at("/nodes/0/state").stringValue().equals("down"));
      down.countDown();

      assertThat(lines).containsExactly("data: 1", "", "data: [DONE]", "");
      assertThat(get("/health").error(503, null)).contains("in the pool default", "in the pool b");
      assertThat(get("/v1/models").json().findValuesAsString("id"))
          .containsExactly("open", "locked");
      assertThat(get("/metrics").http().body())
          .as("a model keeps the name that its workers gave it, and they have vLLM's series")
          .contains("baton_serving{model=\"open\",pool=\"default\"} 0.0")
          .doesNotContain("model=\"default\"", "vllm:");
    }
  }

  private static ConfigurableApplicationContext start(Map<String, Object> variables) {
    StandardEnvironment environment = new StandardEnvironment();
    String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
    environment
        .getPropertySources()
        .replace(name, new SystemEnvironmentPropertySource(name, variables));
    return Rig.application().environment(environment).run("--baton.model=");
  }

  private JsonNode cluster() throws IOException, InterruptedException {
    return get("/admin/cluster").json();
  }

  private Reply get(String path) throws IOException, InterruptedException {
    return new Reply(http.send(request(path).build(), HttpResponse.BodyHandlers.ofString()));
  }

  private HttpRequest completion(String model) {
    return request("/v1/completions")
        .POST(HttpRequest.BodyPublishers.ofString("{\"model\":\"" + model + "\"}"))
        .build();
  }

  private HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
        .version(HttpClient.Version.HTTP_1_1);
  }
}
