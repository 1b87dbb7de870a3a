package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Role;
import dev.baton.router.standin.Engine;
import dev.baton.router.wire.WorkerUrls;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class DnsNamesTest {
  private final AtomicInteger failures = new AtomicInteger();
  private volatile List<String> answer = List.of("127.0.0.1", "::1");

  @Test
  void workersAreFoundAtANamesAddressesAndStillCalledByThatName() {
    try (Engine engine = new Engine("named", "", Role.DECODE)) {
      int port = URI.create(engine.urls(Role.DECODE)).getPort();
      String name = "workers.test:" + port;
      String first = "http://workers.test@127.0.0.1:" + port;
      try (Rig rig =
          Rig.own("--baton.pools.b.kind=vllm", "--baton.pools.b.decode-url=http://" + name)) {
        rig.resolver = this::resolve;
        await().until(() -> workers(rig).equals(List.of(first + " ready")));

        answer = List.of();
        await().until(() -> failures.get() > 0);
        assertThat(rig.complete(",'model':'named'").status()).isEqualTo(200);
        engine.next(
            Role.DECODE,
            request -> request.answer(200, "{}"),
            request -> request.answer(200, "{}"));
        rig.post("/v1/responses", "{'model':'named','input':'a'}");
        String id = engine.received(Role.DECODE).getLast().body().get("request_id").stringValue();
        assertThat(rig.get("/v1/responses/" + id).status()).isEqualTo(200);
        assertThat(engine.received(Role.DECODE))
            .map(request -> request.headers.get("host"))
            .containsExactly(name, name, name);

        answer = List.of("127.0.0.1", "127.0.0.2");
        List<String> both = List.of(first + " ready", first.replace(".0.1:", ".0.2:") + " down");
        await().until(() -> workers(rig).equals(both));
      }
    }
  }

  @Test
  void tlsAndVirtualHostsGetTheNameOfAWorkersAddress() {
    InetAddress address = InetAddress.ofLiteral("fd00::5");
    URI worker = WorkerUrls.at(URI.create("https://workers.test"), address);

    InetSocketAddress socket = WorkerUrls.socketAddress(worker.resolve("/tokenize"));

    assertThat(socket).isEqualTo(new InetSocketAddress(address, 443));
    assertThat(socket.getHostString()).isEqualTo("workers.test");
    assertThat(WorkerUrls.hostHeader(worker)).isEqualTo("workers.test");
  }

  private static List<String> workers(Rig rig) {
    return rig.get("/admin/cluster")
        .json()
        .get("nodes")
        .valueStream()
        .filter(node -> node.get("pool").stringValue().equals("b"))
        .map(node -> node.get("url").stringValue() + " " + node.get("state").stringValue())
        .toList();
  }

  private InetAddress[] resolve(String name) throws UnknownHostException {
    List<String> addresses = answer;
    if (addresses.isEmpty()) {
      failures.incrementAndGet();
      throw new UnknownHostException(name);
    }
    return addresses.stream().map(InetAddress::ofLiteral).toArray(InetAddress[]::new);
  }
}
