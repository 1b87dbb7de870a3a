package dev.baton.it;

import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * One router with two native models of one node each, and a foreign one. The foreign worker is a
 * {@code baton up} of the second model: a plain replica needs no more than OpenAI's API.
 */
final class SeveralModels implements AutoCloseable {
  /** The served names, of the pools default, small-qwen and foreign. */
  static final String LLAMA = "tiny/llama";

  static final String QWEN = "tiny/qwen";
  static final String FOREIGN = "other/qwen";

  static final String QWEN_FOLDER = Installation.ROOT.resolve("testdata/models/qwen3").toString();

  private final List<AutoCloseable> started = new ArrayList<>();

  final NodeProcess llama;
  final NodeProcess qwen;
  final Cluster foreign;
  final Cluster router;

  /** Returns when all three serve. */
  SeveralModels() throws Exception {
    llama = new NodeProcess("node", Map.of(), "--served-model-name=" + LLAMA);
    qwen =
        new NodeProcess("node", Map.of(), "--model=" + QWEN_FOLDER, "--served-model-name=" + QWEN);
    started.addAll(List.of(llama, qwen));
    try {
      foreign =
          Cluster.up(
              "--model=" + QWEN_FOLDER,
              "--served-model-name=" + FOREIGN,
              "--prefill=0",
              "--kv-blocks=128");
      started.add(foreign);
      router =
          Cluster.router(
              List.of(llama),
              node -> node.url,
              "--model=" + Installation.TINY_MODEL,
              "--served-model-name=" + LLAMA,
              "--outage-timeout=1s",
              "--pools=small-qwen.model=" + QWEN_FOLDER,
              "--pools=small-qwen.served-model-name=" + QWEN + ",qwen",
              "--pools=small-qwen.node-url=" + qwen.url,
              "--pools=foreign.kind=vllm",
              "--pools=foreign.served-model-name=" + FOREIGN,
              "--pools=foreign.decode-url=" + foreign.url);
      started.add(router.supervisor::destroyForcibly);
      awaitReady();
    } catch (IOException | RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  void awaitReady() {
    await()
        .atMost(Cluster.PATIENCE)
        .ignoreExceptions()
        .until(() ->
            router.nodes().stream()
                .allMatch(node -> node.path("state").asString().equals("ready")));
  }

  /** {@link Completion#request}, for one of the models. */
  static Map<String, Object> request(String model, int[] prompt, int maxTokens) {
    Map<String, Object> request = Completion.request(prompt, maxTokens);
    request.put("model", model);
    return request;
  }

  @Override
  public void close() throws Exception {
    for (AutoCloseable process : started) {
      process.close();
    }
  }
}
