package dev.baton.bench.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Mix;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.xml.sax.InputSource;
import tools.jackson.databind.JsonNode;

class ServeBenchTest {
  private static final Load LOAD = new Mix(List.of(new Mix.Kind(1, 0, 64, 3)), 0).draw(4, 0);
  private static final Limits WIDE = new Limits(1e9, 1e9);
  private static final String LABEL = "<script>a & 'b' $1 %s";

  private final List<Measurement> saved = new ArrayList<>();

  @Test
  void serversTakeExactAndFreshRequestsInTurnAndTheResultIsSavedAndDrawn(@TempDir Path folder)
      throws Exception {
    try (StandIn one = new StandIn(StandIn::exactly);
        StandIn two = new StandIn(StandIn::exactly)) {
      ServeBench bench = bench(_ -> WIDE, StandIn.KEY, one.url() + "/v1/", two.url());
      bench.run(2000);
      bench.run(1000);
      assertThat(one.requests).hasSize(2 + 2 + 2).hasSameSizeAs(two.requests);
      assertThat(one.requests)
          .extracting(request -> request.path("prompt"))
          .doesNotHaveDuplicates();
      JsonNode last = two.requests.getLast();
      assertThat(last.path("prompt").valueStream().map(JsonNode::asInt))
          .hasSize(64)
          .isSubsetOf(11, 12, 13);
      assertThat(last.toString())
          .contains("\"model\":\"<tiny>\"", "\"max_tokens\":3", "\"ignore_eos\":true");
    }
    assertThat(saved).extracting(soFar -> soFar.runs().size()).containsExactly(0, 1, 2);
    Measurement result =
        Measurement.read(Files.writeString(folder.resolve("a.json"), saved.getLast().json()));
    assertThat(result).isEqualTo(saved.getLast());
    assertThat(new Findings(result).text()).contains("Goodput: at least 2000 requests/s");

    Comparison comparison = new Comparison(List.of(saved.get(1), result));
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new InputSource(new StringReader(comparison.svg())));
    assertThat(svg.getDocumentElement().getTextContent()).contains(LABEL);
    assertThat(svg.getElementsByTagName("circle").getLength()).isEqualTo(3 * 3);
    assertThat(comparison.html())
        .contains("&lt;tiny&gt;", "<td>100%</td>")
        .doesNotContain("<script", "NaN");
  }

  @Test
  void idleTimesAreMeasuredOnlyIfAskedForAndOtherLimitsCannotBeCompared() throws Exception {
    try (StandIn server = new StandIn(StandIn::exactly)) {
      Measurement own =
          bench(idle -> new Limits(idle.get().inputTokens(), 2.5), StandIn.KEY, server.url())
              .measurement();
      Measurement other = bench(_ -> WIDE, StandIn.KEY, server.url()).measurement();

      assertThat(server.requests).hasSize(2 + 5 + 2);
      assertThat(own.unloaded()).isNotNull();
      assertThat(other.unloaded()).isNull();
      assertThatThrownBy(() -> new Comparison(List.of(own, other)))
          .hasMessageContainingAll("different limits", "--ttft-limit 64.0 --gap-limit 2.5");
    }
  }

  @Test
  void aServerThatCannotBeUsedIsExplainedBeforeAnyRun() throws Exception {
    try (StandIn server = new StandIn(_ -> new StandIn.Answer(400, "{\"message\":\"too long\"}"))) {
      assertThatThrownBy(() -> bench(_ -> WIDE, "other", server.url()))
          .hasMessageContainingAll("HTTP 401", "--api-key");
      assertThatThrownBy(() -> bench(_ -> WIDE, StandIn.KEY, server.url()))
          .hasMessageEndingWith("prompt of 64 tokens: HTTP 400: too long");
      assertThatThrownBy(() -> new Server(server.url().replace("http://", ""), null))
          .hasMessageContaining("--base-url must look like");
    }
  }

  private ServeBench bench(Function<Supplier<Unloaded>, Limits> limits, String key, String... urls)
      throws IOException {
    Target target =
        new Target(
            Stream.of(urls).map(url -> new Server(url, key)).toList(), null, Duration.ofMinutes(5));
    ServeBench.Listener listener =
        new ServeBench.Listener() {
          @Override
          public void say(String line) {}

          @Override
          public void measured(Measurement soFar) {
            saved.add(soFar);
          }
        };
    return new ServeBench(LABEL, target, LOAD, limits, false, listener);
  }
}
