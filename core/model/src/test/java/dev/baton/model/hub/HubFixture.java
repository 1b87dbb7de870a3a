package dev.baton.model.hub;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A mock hub, and an environment that points at it and at an empty home. */
abstract class HubFixture {
  static final String WEIGHTS = "model.safetensors";

  final Map<String, String> environment = new HashMap<>();
  final List<Long> waitedSeconds = new CopyOnWriteArrayList<>();
  @TempDir Path home;
  MockHub hub;

  @BeforeEach
  void start() throws IOException {
    environment.put("HOME", home.toString());
    serve("llama3");
  }

  @AfterEach
  void stop() {
    hub.close();
  }

  void serve(String model) throws IOException {
    if (hub != null) {
      hub.close();
    }
    hub = new MockHub(model);
    environment.put("HF_ENDPOINT", hub.address() + "/");
  }

  Path repository() {
    return home.resolve(".cache/huggingface/hub/models--acme--tiny");
  }

  Path resolve() {
    return resolve(MockHub.ID, "main", Hub.Files.ALL);
  }

  Path resolve(String model, String revision, Hub.Files files) {
    return new Hub(new HubSettings(environment), wait -> waitedSeconds.add(wait.toSeconds()))
        .resolve(model, revision, files, (_, _, _) -> {});
  }

  static void assertRefused(ThrowingCallable call, String... words) {
    assertThatThrownBy(call).isInstanceOf(ModelException.class).hasMessageContainingAll(words);
  }
}
