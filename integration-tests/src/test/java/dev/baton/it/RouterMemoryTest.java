package dev.baton.it;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.LoggedProcess;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** A router with the JVM that it ships with. Its second pool puts bodies outside the heap. */
@Tag("slow")
@EnabledOnOs(OS.LINUX)
class RouterMemoryTest {
  private static final Pattern PORT = Pattern.compile("listening on \\S+:(\\d+)");
  private static final int BYTES = 7_900_000;

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Queue<Socket> sockets = new ConcurrentLinkedQueue<>();
  private int port;

  @AfterEach
  void hangUp() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.close();
  }

  @Test
  void theLargestBodiesOfEveryShapeAreAnsweredWithinAGibibyte() throws Exception {
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket worker = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        LoggedProcess router = start(silent, worker)) {
      List<Future<Integer>> stalled = new ArrayList<>();
      while (stalled.size() < 20) {
        stalled.add(send("/v1/completions", " ".repeat(BYTES), 1));
      }
      String chat = "{'messages':[{'role':'user','content':'\u20ac%s'}]}";
      List<Future<Integer>> served =
          List.of(
              send("/tokenize", fill(chat, "the rivers "), 0),
              send("/detokenize", fill("{'tokens':[%s0]}", "17,"), 0),
              send("/tokenize", "{'prompt':'','x':[" + "[],".repeat(149_000) + "[]]}", 0));
      List<Future<Integer>> refused =
          List.of(
              send("/tokenize", fill("{'messages':[%s[]]}", "[],"), 0),
              send("/tokenize", fill("{'messages':[%s0]}", "0,"), 0));

      assertThat(send("/tokenize", chat.formatted("Hi"), 0).get()).isEqualTo(200);
      for (Future<Integer> status : served) {
        assertThat(status.get()).isEqualTo(200);
      }
      assertThat(refused.getFirst().get()).isEqualTo(413);
      assertThat(refused.getLast().get()).isEqualTo(400);
      assertThat(stalled).anyMatch(status -> status.isDone() && status.resultNow() == 408);
      assertThat(router.peakResidentMib().orElseThrow()).isLessThan(1024);
    }
  }

  private LoggedProcess start(ServerSocket node, ServerSocket worker)
      throws IOException, InterruptedException {
    LoggedProcess router =
        new LoggedProcess(
            Installation.baton(
                "router",
                "--port=0",
                "--model=" + Installation.TINY_MODEL,
                "--decode-url=http://127.0.0.1:" + node.getLocalPort(),
                "--pools=other.kind=vllm",
                "--pools=other.decode-url=http://127.0.0.1:" + worker.getLocalPort()));
    router.await("the router has not started", () -> !router.find(PORT).isEmpty());
    port = Integer.parseInt(router.find(PORT).getFirst());
    return router;
  }

  private static String fill(String shape, String item) {
    return shape.formatted(item.repeat(BYTES / item.length()));
  }

  /** Sends all but the last {@code withheld} bytes, and reads no more than the status. */
  private Future<Integer> send(String route, String json, int withheld) throws IOException {
    byte[] body = json.replace('\'', '"').getBytes(UTF_8);
    Socket socket = new Socket(InetAddress.getLoopbackAddress(), port);
    sockets.add(socket);
    String head =
        "POST %s HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n"
            .formatted(route, body.length);
    socket.getOutputStream().write(head.getBytes(US_ASCII));
    return threads.submit(() -> {
      socket.getOutputStream().write(body, 0, body.length - withheld);
      byte[] start = socket.getInputStream().readNBytes("HTTP/1.1 200".length());
      return Integer.parseInt(new String(start, US_ASCII).substring("HTTP/1.1 ".length()));
    });
  }
}
