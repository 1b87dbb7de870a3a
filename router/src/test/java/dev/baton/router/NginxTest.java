package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Sinks;

/** Streams through a real nginx, whose default towards its upstream was HTTP/1.0 for long. */
@ParameterizedClass
@ValueSource(strings = {"", "proxy_http_version 1.0;"})
@Tag("slow")
class NginxTest {
  private static final int DOCUMENTED_BOUND = 4096;
  private static final int BURST = 200;

  /** A burst, and what the router and this client had in hand at the cut. */
  private static final int SLACK = 1000;

  private static final String GENERATED = "baton_generated_tokens_total";
  private static final String LEFT =
      "baton_requests_total{endpoint=\"completions\",status=\"499\"}";

  @RegisterExtension static final Rig rig = Rig.SHARED;

  @Parameter String directives;

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private final int letter = rig.spell("a")[0];
  @AutoClose private Nginx nginx;

  @BeforeEach
  void start(@TempDir Path folder) throws IOException {
    // On a slow machine nginx would otherwise cut a stalled client before the router does.
    nginx = new Nginx(folder, rig.keyless("/").build().uri(), directives + " send_timeout 1h;");
  }

  @Test
  void anAnswerAndAnErrorComeThroughWhole() {
    rig.script(says(rig.spell("ok")));
    Reply streamed = rig.send(request(",'stream':true")).join();
    assertThat(streamed.text()).isEqualTo("ok");
    assertThat(streamed.isDone()).isTrue();
    assertThat(rig.send(request("")).join().text()).isEqualTo("ok");
    rig.send(request(",'stream':true,'top_p':2")).join().error(400, "top_p");
  }

  @Test
  void nobodyWithoutASecretReachesAdminThroughIt() {
    URI cordon = nginx.url.resolve("/admin/nodes/d1/cordon");

    Reply reply = rig.send(HttpRequest.newBuilder(cordon).POST(BodyPublishers.noBody())).join();

    assertThat(reply.status()).isIn(401, 403);
    assertThat(rig.node("d1").get("state").asString()).isEqualTo("ready");
  }

  @Test
  void eachTokenArrivesBeforeTheNextIsMadeAndLeavingStopsTheNode() throws Exception {
    try (Paced stream = new Paced()) {
      for (int token = 0; token < 5; token++) {
        stream.read();
        stream.make(1);
      }
    }
    await().until(() -> rig.openStreams() == 0);
  }

  @Test
  void aClientThatStopsReadingIsCutAtTheBoundAndHoldsUpNobody() throws Exception {
    double left = rig.metric(LEFT);
    try (Paced stalled = new Paced();
        Paced reader = new Paced()) {
      reader.read();
      while (rig.metric(LEFT) == left) {
        double generated = rig.metric(GENERATED);
        stalled.make(BURST);
        await("the router reads the node's stream though the client does not")
            .until(() -> rig.metric(GENERATED) == generated + BURST || rig.metric(LEFT) > left);
        reader.make(1);
        reader.read();
      }
      await().until(() -> rig.openStreams() == 1);
      assertThat(stalled.made - stalled.readToTheCut())
          .isBetween(DOCUMENTED_BOUND, DOCUMENTED_BOUND + SLACK);
    }
  }

  private HttpRequest.Builder request(String fields) {
    return rig.postOf("/", "{'prompt':[5,6,7]" + fields + "}")
        .uri(nginx.url.resolve("/v1/completions"));
  }

  /** A stream whose node makes a token only when the test says so. It opens with one made. */
  private final class Paced implements AutoCloseable {
    private final Sinks.Many<Integer> permits = Sinks.many().unicast().onBackpressureBuffer();
    private final Stream<String> lines;
    private final Iterator<String> events;
    private int made;

    Paced() throws IOException, InterruptedException {
      rig.script(order ->
          says(letter).apply(order).zipWith(permits.asFlux().startWith(0), (event, _) -> event));
      make(1);
      // Alternatives make the events large, so that the sockets fill soon.
      HttpRequest request = request(",'stream':true,'max_tokens':90000,'logprobs':20").build();
      lines = http.send(request, BodyHandlers.ofLines()).body();
      events = lines.filter(line -> line.startsWith("data: ")).iterator();
    }

    void make(int tokens) {
      IntStream.range(0, tokens).forEach(permits::tryEmitNext);
      made += tokens;
    }

    void read() {
      assertThat(events.next()).contains("\"text\":\"a\"");
    }

    int readToTheCut() {
      List<String> rest = new ArrayList<>();
      try {
        events.forEachRemaining(rest::add);
      } catch (UncheckedIOException _) {
        // Only with HTTP/1.1 can nginx tell a cut from an end.
      }
      assertThat(rest).noneMatch(event -> event.contains("[DONE]"));
      return rest.size();
    }

    @Override
    public void close() {
      lines.close();
    }
  }
}
