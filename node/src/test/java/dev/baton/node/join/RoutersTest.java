package dev.baton.node.join;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.Join;
import dev.baton.protocol.trust.Trust;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;
import reactor.netty.DisposableServer;
import reactor.netty.http.server.HttpServer;

class RoutersTest {
  private static final Trust TRUST = Trust.of("de".repeat(32), Encryption.ON);
  private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");
  private static final Join JOIN = new Join(Join.JOIN, "n1", "http://127.0.0.1:8200");

  private final Logger logger = (Logger) LoggerFactory.getLogger(RouterGroup.class);
  private final ListAppender<ILoggingEvent> log = new ListAppender<>();
  private final List<String> calls = new CopyOnWriteArrayList<>();
  private volatile int status = 200;
  private volatile String answer = "{'pool':'big'}";

  private final DisposableServer router =
      HttpServer.create()
          .host("127.0.0.1")
          .handle((in, out) -> {
            calls.add(in.uri() + " " + in.requestHeaders().get(Join.HEADER));
            return out.status(status).sendString(Mono.just(answer.replace('\'', '"')));
          })
          .bindNow();

  @BeforeEach
  void listen() {
    log.start();
    logger.addAppender(log);
  }

  @AfterEach
  void stop() {
    logger.detachAppender(log);
    router.disposeNow();
  }

  @Test
  void aNodeJoinsAndLeavesUnderAProxysPath() {
    Routers routers = routers("127.0.0.1:" + router.port() + "/llm/v1/", "", TRUST);
    routers.join("n1", 8200, () -> true);
    await().atMost(Duration.ofMinutes(1)).until(() -> !log.list.isEmpty());
    routers.leave();

    Join leave = new Join(Join.LEAVE, JOIN.id(), JOIN.url());
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() ->
            assertThat(calls)
                .containsOnly(
                    "/llm" + JOIN.pathAndQuery() + " " + JOIN.proof(TRUST),
                    "/llm" + leave.pathAndQuery() + " " + leave.proof(TRUST)));
  }

  @Test
  void eachChangeIsLoggedOnceAndOnOneLine() {
    RouterGroup group = group("127.0.0.1");
    renewTwice(group, 401, "{'error':{'message':'the token\\nis wrong'}}");
    renewTwice(group, 200, "<html>");
    renewTwice(group, 200, "{'pool':'big'}");
    router.disposeNow();
    group.renew(JOIN);

    assertThat(log.list)
        .map(event -> event.toString().replaceFirst("http://routers:\\d+ \\(127.0.0.1\\)", "R"))
        .containsExactly(
            "[ERROR] The router at R refuses this node: the token is wrong",
            "[WARN] Waiting for the router at R: it answers HTTP 200, and not as a Baton router of this version does",
            "[INFO] It has joined the pool big of the router at R",
            "[WARN] Waiting for the router at R: it refuses connections");
  }

  @Test
  void eachAddressOfANameIsARouter() {
    DisposableServer second =
        HttpServer.create()
            .host("127.0.0.2")
            .port(router.port())
            .handle((_, out) -> out.sendString(Mono.just("{\"pool\":\"other\"}")))
            .bindNow();
    try {
      assertThat(group("127.0.0.1", "127.0.0.2").renew(JOIN).values())
          .containsExactlyInAnyOrder(new Standing.Joined("big"), new Standing.Joined("other"));
    } finally {
      second.disposeNow();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ftp://127.0.0.1        |             | 32 | --router-url must look like http://host:port
          http://127.0.0.1:99999 |             | 32 | --router-url must look like http://host:port
          https://127.0.0.1      | /absent.pem | 32 | --router-ca names /absent.pem
          http://127.0.0.1:8000  |             | 31 | --router-url needs a BATON_CLUSTER_TOKEN of at least 32
          http://192.0.2.1:8000  |             | 32 | the router at http://192.0.2.1:8000 is on another host
          """)
  void aSettingWithWhichItCouldNeverJoinStopsItsStart(
      String url, String ca, int tokenLength, String message) {
    Trust trust = Trust.of("x".repeat(tokenLength), Encryption.ON);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> routers(url, ca == null ? "" : ca, trust))
        .withMessageStartingWith(message);
  }

  private void renewTwice(RouterGroup group, int nextStatus, String nextAnswer) {
    status = nextStatus;
    answer = nextAnswer;
    group.renew(JOIN);
    group.renew(JOIN);
  }

  private RouterGroup group(String... addresses) {
    URI url = URI.create("http://routers:" + router.port());
    return new RouterGroup(
        url,
        _ -> Stream.of(addresses).map(InetAddress::ofLiteral).toArray(InetAddress[]::new),
        new RouterClient(url, "", TRUST));
  }

  private static Routers routers(String url, String ca, Trust trust) {
    return new Routers(new JoinSettings(List.of(url), ca), LOOPBACK, trust);
  }
}
