package dev.baton.bench.streams;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.baton.bench.Report;
import java.io.IOException;
import java.net.Socket;
import java.net.URI;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** The costliest requests that a router admits, all at once. */
final class Crowd implements AutoCloseable {
  private static final int LONG_PROMPT_BYTES = 7_900_000;
  private static final int STALLED_BODY_BYTES = 8 << 20;

  private final ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
  private final Map<String, List<Future<Integer>>> statuses = new LinkedHashMap<>();

  Crowd(URI router, Caller caller) {
    String text = Audience.prose(0, LONG_PROMPT_BYTES / 2).substring(0, LONG_PROMPT_BYTES);
    // Each has a salt of its own, or the router would tokenize the text only once.
    List<byte[]> longChats =
        IntStream.range(0, 8)
            .mapToObj(i -> Caller.chat(text, Map.of("cache_salt", "prompt " + i)))
            .toList();
    byte[] manyChoices = Caller.chat("Tell a story.", Map.of("n", 128, "max_tokens", 256));
    byte[] unfinished = new byte[STALLED_BODY_BYTES - 1];
    add("stalled uploads of 8 MiB", 8, _ -> () -> stall(router, unfinished));
    add(
        "prompts of 7.9 MB",
        longChats.size(),
        i -> () -> caller.post(Caller.CHAT, longChats.get(i)).status());
    add("costly schemas", 16, i -> () -> caller.post(Caller.CHAT, costlySchema(i)).status());
    add("request with n of 128", 1, _ -> () -> caller.post(Caller.CHAT, manyChoices).status());
  }

  boolean hasLeft() {
    return statuses.values().stream().flatMap(List::stream).allMatch(Future::isDone);
  }

  /** How each kind of request has ended. */
  List<Report.Row> rows() throws InterruptedException, ExecutionException {
    List<Report.Row> rows = new ArrayList<>();
    for (Map.Entry<String, List<Future<Integer>>> kind : statuses.entrySet()) {
      Map<Integer, Integer> counts = new TreeMap<>();
      for (Future<Integer> status : kind.getValue()) {
        counts.merge(status.get(), 1, Integer::sum);
      }
      List<String> parts = new ArrayList<>();
      counts.forEach((status, count) -> parts.add(count + " got " + status));
      rows.add(new Report.Row(kind.getKey(), kind.getValue().size(), "", String.join(", ", parts)));
    }
    return rows;
  }

  private void add(String kind, int count, IntFunction<Callable<Integer>> request) {
    List<Future<Integer>> sent = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      sent.add(threads.submit(request.apply(i)));
    }
    statuses.put(kind, sent);
  }

  /** Its automaton must remember the last thirteen characters, which takes 8,192 states. */
  private static byte[] costlySchema(int number) {
    String pattern = "^[ab]*a[ab]{12}%d$".formatted(number);
    return Caller.chatWithSchema(Map.of("type", "string", "pattern", pattern));
  }

  /** Sends all but the last byte of a body, and waits for the router to give up. */
  private int stall(URI router, byte[] unfinished) throws IOException {
    try (Socket socket = new Socket(router.getHost(), router.getPort())) {
      String head =
          "POST %s HTTP/1.1\r\nHost: %s\r\nContent-Length: %d\r\n\r\n"
              .formatted(Caller.CHAT, router.getAuthority(), STALLED_BODY_BYTES);
      socket.getOutputStream().write(head.getBytes(US_ASCII));
      var _ =
          threads.submit(() -> {
            socket.getOutputStream().write(unfinished);
            return unfinished.length;
          });
      byte[] start = socket.getInputStream().readNBytes("HTTP/1.1 408".length());
      return Integer.parseInt(new String(start, US_ASCII).substring("HTTP/1.1 ".length()));
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}
