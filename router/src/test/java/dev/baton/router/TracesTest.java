package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.resumes;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import dev.baton.protocol.Failure;
import io.opentelemetry.proto.trace.v1.ResourceSpans;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.Status;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.UncheckedIOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

/** What a stand-in for a collector receives. Stopping the router sends all its spans. */
class TracesTest {
  private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";
  private static final String CALLER = "00f067aa0ba902b7";
  private static final List<ResourceSpans> received = new CopyOnWriteArrayList<>();

  @BeforeAll
  static void serveAndStop() {
    DisposableServer collector =
        HttpServer.create()
            .host("127.0.0.1")
            .port(0)
            .route(routes ->
                routes.post(
                    "/v1/traces",
                    (in, _) ->
                        in.receive()
                            .aggregate()
                            .asByteArray()
                            .doOnNext(TracesTest::receive)
                            .then()))
            .bindNow();
    try (Rig rig =
        Rig.own("--otel.exporter.otlp.endpoint=http://127.0.0.1:" + collector.port() + "/")) {
      int[] answer = rig.spell("secret");
      rig.script(
          Scripts.transfers(4096, breaksAfter(3, answer, failure(Failure.NODE))), resumes(answer));
      Map.of(
              "child",
              "00-%s-%s-01".formatted(TRACE, CALLER),
              "unsampled",
              "00-%s-%s-00".formatted(TRACE, CALLER),
              "garbled",
              "00-xyz")
          .forEach((id, parent) -> {
            Reply reply =
                rig.send(
                        rig.postOf("/v1/completions", "{'prompt':'secret'}")
                            .header("x-request-id", id)
                            .header("traceparent", parent))
                    .join();
            assertThat(reply.text()).isEqualTo("secret");
          });
      rig.afterEach(null);
    } finally {
      collector.disposeNow();
    }
  }

  @Test
  void oneTraceUnderTheCallersSpanHoldsEveryAttemptAndPhase() {
    Span root = root("child").orElseThrow();
    List<Span> attempts =
        childrenOf(root).stream().filter(span -> span.getName().equals("attempt")).toList();
    List<Span> phases = childrenOf(attempts.getFirst());

    assertThat(List.of(hex(root.getTraceId()), hex(root.getParentSpanId())))
        .containsExactly(TRACE, CALLER);
    assertThat(attempts.stream().map(span -> span.getStatus().getCode()))
        .containsExactly(Status.StatusCode.STATUS_CODE_ERROR, Status.StatusCode.STATUS_CODE_UNSET);
    assertThat(phases.stream().map(Span::getName))
        .containsExactly("router_queue", "node_queue", "prefill", "transfer", "decode");
    assertThat(attribute(phases.get(2), "baton.node")).isEqualTo("p1");
    assertThat(attribute(phases.get(3), "baton.link.path")).isEqualTo("mapped");
    assertThat(attribute(phases.get(4), "baton.node")).startsWith("d");
    assertThat(phases)
        .allSatisfy(span -> {
          assertThat(span.getTraceId()).isEqualTo(root.getTraceId());
          assertThat(
                  List.of(
                      root.getStartTimeUnixNano(),
                      span.getStartTimeUnixNano(),
                      span.getEndTimeUnixNano(),
                      root.getEndTimeUnixNano()))
              .isSorted();
        });
  }

  @Test
  void aCallersChoiceNotToSampleHoldsAndAGarbledParentStartsATrace() {
    assertThat(root("unsampled")).isEmpty();
    assertThat(root("garbled").orElseThrow().getParentSpanId()).isEmpty();
  }

  @Test
  void spansNameTheServiceAndHoldNoText() {
    assertThat(received.toString()).contains("service.name", "\"baton\"").doesNotContain("secret");
  }

  private static void receive(byte[] body) {
    try {
      received.addAll(TracesData.parseFrom(body).getResourceSpansList());
    } catch (InvalidProtocolBufferException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static Stream<Span> spans() {
    return received.stream()
        .flatMap(batch -> batch.getScopeSpansList().stream())
        .flatMap(scope -> scope.getSpansList().stream());
  }

  private static Optional<Span> root(String requestId) {
    return spans().filter(span -> attribute(span, "baton.request.id").equals(requestId)).findAny();
  }

  private static List<Span> childrenOf(Span parent) {
    return spans().filter(span -> span.getParentSpanId().equals(parent.getSpanId())).toList();
  }

  private static String attribute(Span span, String name) {
    return span.getAttributesList().stream()
        .filter(pair -> pair.getKey().equals(name))
        .map(pair -> pair.getValue().getStringValue())
        .findAny()
        .orElse("");
  }

  private static String hex(ByteString id) {
    return HexFormat.of().formatHex(id.toByteArray());
  }
}
