package dev.baton.bench.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LoadTest {
  @Test
  void everyChatIsAnsweredAndTimed() throws Exception {
    try (InstantWorker worker = new InstantWorker(false)) {
      double[] millis = new Load(20, 1000, 3, 100_000, 5, 1).send(worker.url());

      assertThat(Arrays.stream(millis)).hasSize(20).allMatch(each -> each > 0);
      assertThat(worker.served()).isEqualTo(20);
    }
  }

  @Test
  void anAnswerThatLacksAnEventFailsTheRun() throws IOException {
    HttpServer router =
        HttpServer.create(
            new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
            0,
            "/",
            exchange -> {
              Chat chat = Chat.askedIn(ByteBuffer.wrap(exchange.getRequestBody().readAllBytes()));
              exchange.sendResponseHeaders(200, 0);
              exchange
                  .getResponseBody()
                  .write(
                      chat.answer()
                          .replace(chat.event(1), "")
                          .getBytes(StandardCharsets.ISO_8859_1));
              exchange.close();
            });
    router.start();
    try {
      URI url = URI.create("http://127.0.0.1:" + router.getAddress().getPort());
      assertThatThrownBy(() -> new Load(1, 1, 1, 100, 3, 0).send(url))
          .hasMessageContaining("has changed");
    } finally {
      router.stop(0);
    }
  }

  @Test
  void aWorkerRefusesAPromptThatHasChanged() {
    Chat chat = new Chat(7, 1000, 3, 0);

    String body =
        Arrays.stream(chat.body())
            .map(ByteBuffer::wrap)
            .map(Connection::text)
            .collect(Collectors.joining());

    assertThat(Chat.askedIn(ByteBuffer.wrap(Connection.bytes(body)))).isEqualTo(chat);
    assertThat(body.split(" ", -1)).hasSizeBetween(980, 1020);
    assertThatThrownBy(() ->
            Chat.askedIn(ByteBuffer.wrap(Connection.bytes(body.replaceFirst("baton", "bacon")))))
        .hasMessageContaining("has changed");
  }

  @Test
  void aListOfCoresHasRangesAndSingles() {
    assertThat(Cores.parse("\t0-2,8\n")).containsExactly("0", "1", "2", "8");
  }
}
