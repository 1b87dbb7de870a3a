package dev.baton.router;

import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.standin.Sglang;
import dev.baton.router.standin.StandIn;
import dev.baton.router.standin.Vllm;
import java.io.IOException;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import tools.jackson.databind.JsonNode;

/**
 * One router with a pool of each kind. All tests share it, and after each the workers must have
 * seen no departure from their protocols, and nothing may be left open or held.
 */
final class PoolRig implements BeforeEachCallback, AfterEachCallback {
  static final PoolRig SHARED = new PoolRig();

  /** Baton's, vLLM's and SGLang's. */
  private static final int LINKS = 2 + 4 + 2;

  final Vllm vllm =
      new Vllm("big/vllm", "worker-key", Role.PREFILL, Role.PREFILL, Role.DECODE, Role.DECODE);
  final Sglang sglang = new Sglang("big/sglang", "", Role.PREFILL, Role.DECODE, Role.DECODE);
  final Engine plain = new Engine("plain", "", Role.DECODE, Role.DECODE);
  final Rig router =
      Rig.own(
          "--baton.max-body-mib=1",
          "--baton.pools.v.kind=vllm",
          "--baton.pools.v.worker-api-key=" + vllm.key,
          "--baton.pools.v.prefill-url=" + vllm.urls(Role.PREFILL),
          "--baton.pools.v.decode-url=" + vllm.urls(Role.DECODE),
          "--baton.pools.s.kind=sglang",
          "--baton.pools.s.served-model-name=" + sglang.model,
          "--baton.pools.s.bootstrap-port=" + Sglang.BOOTSTRAP_PORT,
          "--baton.pools.s.prefill-url=" + sglang.urls(Role.PREFILL),
          "--baton.pools.s.decode-url=" + sglang.urls(Role.DECODE),
          "--baton.pools.r.kind=vllm",
          "--baton.pools.r.ttft-limit=0.001",
          "--baton.pools.r.gap-limit=0.001",
          "--baton.pools.r.max-num-seqs=8",
          "--baton.pools.r.decode-url=" + plain.urls(Role.DECODE));

  @Override
  public void beforeEach(ExtensionContext context) {
    engines().forEach(Engine::reset);
    List<String> ids =
        engines().flatMap(engine -> engine.workers.stream()).map(StandIn::id).toList();
    await()
        .pollDelay(Duration.ZERO)
        .until(
            this::poll,
            cluster ->
                cluster.get("nodes").findValuesAsString("id").containsAll(ids)
                    && cluster.get("links").size() == LINKS);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    await()
        .pollDelay(Duration.ZERO)
        .until(() ->
            engines().allMatch(engine -> engine.open.get() == 0)
                && vllm.held.isEmpty()
                && router.metric("baton_requests_in_flight") == 0);
    engines().forEach(Engine::assertProtocolKept);
  }

  Engine engine(String model) {
    return engines().filter(engine -> engine.model.equals(model)).findAny().orElseThrow();
  }

  /** Has the router ask every worker now, and returns what it then knows. */
  JsonNode poll() {
    return router.get("/admin/cluster").json();
  }

  JsonNode node(StandIn worker) {
    return poll()
        .get("nodes")
        .valueStream()
        .filter(node -> node.get("url").stringValue().equals(worker.url()))
        .findAny()
        .orElseThrow();
  }

  /** {@code fields} are JSON with single quotes, each after a comma. */
  Reply complete(Engine engine, String fields) {
    return completeAsync(engine, fields).join();
  }

  CompletableFuture<Reply> completeAsync(Engine engine, String fields) {
    String prompt = fields.contains("'prompt'") ? "" : ",'prompt':'Hi'";
    return router.send(
        router.postOf(
            "/v1/completions", "{'model':'%s'%s%s}".formatted(engine.model, prompt, fields)));
  }

  Socket open(Engine engine, String fields) throws IOException {
    return router.open(",'model':'" + engine.model + "'" + fields);
  }

  private Stream<Engine> engines() {
    return Stream.of(vllm, sglang, plain);
  }
}
