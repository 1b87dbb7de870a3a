package dev.baton.router;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** More uploads than a router has room for, which stall one byte short of 8 MiB. */
final class StalledUploads implements AutoCloseable {
  private static final int BYTES = 8 << 20;

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final CompletionService<byte[]> answers = new ExecutorCompletionService<>(threads);
  private final List<Socket> sockets = new ArrayList<>();

  /** They go where this request would, with its key, and together announce {@code roomBytes}. */
  StalledUploads(HttpRequest like, long roomBytes) throws IOException {
    String head =
        "POST %s HTTP/1.1\r\nHost: test\r\nAuthorization: %s\r\nContent-Length: %d\r\n\r\n"
            .formatted(
                like.uri().getPath(), like.headers().firstValue("authorization").orElse(""), BYTES);
    byte[] unfinished = new byte[BYTES - 1];
    while (sockets.size() <= roomBytes / BYTES) {
      Socket socket = new Socket(like.uri().getHost(), like.uri().getPort());
      sockets.add(socket);
      socket.getOutputStream().write(head.getBytes(US_ASCII));
      answers.submit(() -> {
        socket.getOutputStream().write(unfinished);
        return socket.getInputStream().readAllBytes();
      });
    }
  }

  /** All that the router sends before it closes the connection. */
  byte[] firstAnswer() throws InterruptedException, ExecutionException {
    return answers.take().get();
  }

  @Override
  public void close() throws IOException {
    for (Socket socket : sockets) {
      socket.close();
    }
    threads.close();
  }
}
