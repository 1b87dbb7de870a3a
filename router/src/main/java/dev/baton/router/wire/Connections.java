package dev.baton.router.wire;

import dev.baton.routing.cluster.Cluster;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.handler.codec.http.DefaultFullHttpRequest;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpHeaderValues;
import io.netty.handler.codec.http.HttpHeaders;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import reactor.netty.http.Http11SslContextSpec;
import reactor.netty.tcp.SslProvider;
import reactor.netty.tcp.TcpClient;

/** Opens one pool's connections, and keeps them for reuse on their own event loops. */
public final class Connections {
  /**
   * Both engines close a connection that has been idle for 5 s, and a request must not meet that.
   */
  public static final Duration MAX_IDLE = Duration.ofSeconds(3);

  public static final String KEY_REFUSED =
      "it refuses the router's key; set the pool's worker-api-key to the worker's --api-key";

  private final String authorization;
  private final Map<EventLoop, OfLoop> loops = new ConcurrentHashMap<>();

  public Connections(String apiKey) {
    this.authorization = apiKey.isEmpty() ? "" : "Bearer " + apiKey;
  }

  public static boolean refusesKey(int status) {
    return status == 401 || status == 403;
  }

  /**
   * Takes over the body. Call it on the loop; the listener is called there, and never from within
   * this.
   */
  public WorkerRequest post(
      EventLoop loop,
      URI worker,
      String route,
      HttpHeaders headers,
      ByteBuf body,
      WorkerRequest.Listener listener) {
    FullHttpRequest request =
        new DefaultFullHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.POST, route, body);
    request
        .headers()
        .add(headers)
        .add(HttpHeaderNames.CONTENT_TYPE, HttpHeaderValues.APPLICATION_JSON)
        .addInt(HttpHeaderNames.CONTENT_LENGTH, body.readableBytes());
    return send(loop, worker, request, listener);
  }

  /** The same, for a request with no body. */
  public WorkerRequest get(
      EventLoop loop, URI worker, String route, WorkerRequest.Listener listener) {
    return send(
        loop,
        worker,
        new DefaultFullHttpRequest(
            HttpVersion.HTTP_1_1, HttpMethod.GET, route, Unpooled.EMPTY_BUFFER),
        listener);
  }

  private WorkerRequest send(
      EventLoop loop, URI worker, FullHttpRequest request, WorkerRequest.Listener listener) {
    request.headers().add(HttpHeaderNames.HOST, WorkerUrls.hostHeader(worker));
    if (!authorization.isEmpty()) {
      request.headers().add(HttpHeaderNames.AUTHORIZATION, authorization);
    }
    WorkerRequest post = new WorkerRequest(request, listener);
    loops.computeIfAbsent(loop, OfLoop::new).send(worker, post);
    return post;
  }

  /** One event loop's connections. */
  private static final class OfLoop {
    private final EventLoop loop;
    private final TcpClient dialer;
    private final Map<URI, ArrayDeque<Connection>> idle = new HashMap<>();

    OfLoop(EventLoop loop) {
      this.loop = loop;
      this.dialer =
          TcpClient.newConnection()
              .runOn(loop)
              .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, (int) Cluster.SILENCE_LIMIT.toMillis());
      var _ = loop.scheduleWithFixedDelay(this::sweep, 1, 1, TimeUnit.SECONDS);
    }

    void send(URI worker, WorkerRequest post) {
      ArrayDeque<Connection> lines = idle.get(worker);
      while (lines != null && !lines.isEmpty()) {
        Connection line = lines.pop();
        if (line.isFresh()) {
          post.sendOn(line);
          return;
        }
        line.close();
      }
      // A socket opened in the midst of the loop's events could get the number, and so a pending
      // event, of one that has just been closed.
      loop.execute(() -> dial(worker, post));
    }

    private void dial(URI worker, WorkerRequest post) {
      boolean secure = worker.getScheme().equals("https");
      (secure
              ? dialer.secure(tls ->
                  tls.sslContext(
                      (SslProvider.GenericSslContextSpec<?>) Http11SslContextSpec.forClient()))
              : dialer)
          .remoteAddress(() -> WorkerUrls.socketAddress(worker))
          .connect()
          .subscribe(
              connection ->
                  loop.execute(() ->
                      post.sendOn(
                          new Connection(connection.channel(), line -> keep(worker, line)))),
              error -> loop.execute(() -> post.fail(WorkerError.unreachable(error))));
    }

    private void keep(URI worker, Connection line) {
      idle.computeIfAbsent(worker, _ -> new ArrayDeque<>()).push(line);
    }

    private void sweep() {
      for (ArrayDeque<Connection> lines : idle.values()) {
        while (!lines.isEmpty() && !lines.getLast().isFresh()) {
          lines.removeLast().close();
        }
      }
      idle.values().removeIf(ArrayDeque::isEmpty);
    }
  }
}
