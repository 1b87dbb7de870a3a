package dev.baton.bench.relay;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A prefill or decode worker with no model, which passes for vLLM's and for SGLang's. */
final class InstantWorker implements AutoCloseable {
  private static final int BACKLOG = 1024;
  private static final String JSON = "application/json";
  private static final String OK = "HTTP/1.1 200 OK";

  /** Whichever of their questions about itself a router asks. */
  private static final String ABOUT =
      """
      {"object":"list","data":[{"id":"%1$s","object":"model"}],"model_path":"%1$s",\
      "served_model_name":"%1$s","is_generation":true,"dp_size":1}\
      """
          .formatted(Chat.MODEL);

  /** The histogram makes it as long as a real worker's. */
  private static final String METRICS =
      """
      vllm:num_requests_waiting 0.0
      vllm:num_requests_running 0.0
      vllm:kv_cache_usage_perc 0.0
      sglang:num_queue_reqs 0.0
      sglang:num_running_reqs 0.0
      sglang:token_usage 0.0
      """
          + IntStream.range(0, 600)
              .mapToObj(
                  "vllm:e2e_request_latency_seconds_bucket{engine=\"0\",le=\"%d.0\",model_name=\"instant\"} 0.0\n"
                      ::formatted)
              .collect(Collectors.joining());

  private static final String PREFILLED =
      """
      {"id":"chatcmpl-0","object":"chat.completion","created":1790000000,"model":"instant","choices":\
      [{"index":0,"message":{"role":"assistant","content":" 0"},"finish_reason":"length"}],\
      "usage":{"prompt_tokens":1,"completion_tokens":1,"total_tokens":2},"kv_transfer_params":\
      {"do_remote_prefill":true,"do_remote_decode":false,"remote_block_ids":[[1]],\
      "remote_engine_id":"0","remote_request_id":"0","remote_host":"127.0.0.1","remote_port":5600}}\
      """;

  private final boolean prefills;
  private final LongAdder served = new LongAdder();
  private final ServerSocket server =
      new ServerSocket(0, BACKLOG, InetAddress.getLoopbackAddress());
  private final ExecutorService threads =
      Executors.newCachedThreadPool(Thread.ofPlatform().daemon().factory());

  InstantWorker(boolean prefills) throws IOException {
    this.prefills = prefills;
    threads.execute(this::accept);
  }

  URI url() {
    return URI.create("http://127.0.0.1:" + server.getLocalPort());
  }

  /** The chats whose prompt has arrived whole. */
  long served() {
    return served.sum();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        threads.execute(() -> serve(socket));
      }
    } catch (IOException _) {
      // It has been closed.
    }
  }

  private void serve(Socket socket) {
    try (Connection connection = new Connection(socket)) {
      while (true) {
        Connection.Head head = connection.readHead();
        ByteBuffer body = connection.readBody(head);
        if (head.firstLine().startsWith("POST /v1/chat/completions/render")) {
          connection.sendMessage(OK, JSON, Chat.askedIn(body).rendered());
        } else if (head.firstLine().startsWith("POST")) {
          answer(Chat.askedIn(body), connection);
        } else if (head.firstLine().startsWith("GET /metrics")) {
          connection.sendMessage(OK, "text/plain", Connection.bytes(METRICS));
        } else {
          connection.sendMessage(OK, JSON, Connection.bytes(ABOUT));
        }
      }
    } catch (IOException _) {
      // The router has left, and its client finds out whether the answer is whole.
    }
  }

  private void answer(Chat chat, Connection connection) throws IOException {
    served.increment();
    if (prefills) {
      connection.sendMessage(OK, JSON, Connection.bytes(PREFILLED));
      return;
    }
    connection.send(
        OK + "\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n");
    long step = TimeUnit.MILLISECONDS.toNanos(chat.stepMillis());
    for (int position = 0; position < chat.answerTokens(); position++) {
      connection.send(Connection.chunk(chat.event(position)));
      if (step > 0) {
        // All streams step together, as those of an engine's batch do.
        LockSupport.parkNanos(step - Math.floorMod(System.nanoTime(), step));
      }
    }
    connection.send(Connection.chunk(Chat.DONE) + Connection.chunk(""));
  }

  @Override
  public void close() throws IOException {
    server.close();
    threads.shutdown();
  }
}
