package dev.baton.router.standin;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Role;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/** One worker's HTTP server. Its {@link Engine} answers the requests that generate. */
public final class StandIn implements AutoCloseable {
  public final Role role;
  public final List<Exchange> received = new CopyOnWriteArrayList<>();
  public volatile String metrics = "";

  private volatile String models = "";
  private volatile String flags = "{}";
  private final Engine engine;
  private final ServerSocket server;
  private final AtomicInteger boots = new AtomicInteger();

  StandIn(Engine engine, Role role) {
    this.engine = engine;
    this.role = role;
    try {
      server = new ServerSocket(0, 512, InetAddress.getLoopbackAddress());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    reboot();
    Thread.ofVirtual().start(this::accept);
  }

  public String url() {
    return "http://127.0.0.1:" + server.getLocalPort();
  }

  /** What every router calls this boot. */
  public String id() {
    return UUID.nameUUIDFromBytes((url() + " " + boots.get()).getBytes(UTF_8)).toString();
  }

  /** The router takes it for a new worker, and forgets all that it held against the old. */
  public void reboot() {
    rebootWithFlags("{}");
  }

  /** With this answer to SGLang's {@code /server_info}. */
  public void rebootWithFlags(String json) {
    flags = json;
    reboot("{'data':[{'id':'%s','max_model_len':4096}]}".formatted(engine.model));
  }

  public void reboot(String modelList) {
    received.clear();
    metrics = "";
    models = modelList;
    boots.incrementAndGet();
  }

  private void accept() {
    try {
      while (true) {
        Socket socket = server.accept();
        socket.setTcpNoDelay(true);
        Thread.ofVirtual().start(() -> serve(socket));
      }
    } catch (IOException e) {
      // It has been closed.
    }
  }

  private void serve(Socket socket) {
    try (socket) {
      DataInputStream in = new DataInputStream(new BufferedInputStream(socket.getInputStream()));
      while (true) {
        answer(new Exchange(socket, in));
      }
    } catch (IOException e) {
      // One side has closed the connection.
    }
  }

  private void answer(Exchange request) throws IOException {
    if (server.isClosed()) {
      request.cut();
    } else if (request.route.equals("/metrics")) {
      request.answer(200, "process_start_time_seconds %d.5\n%s".formatted(boots.get(), metrics));
    } else if (!("Bearer " + engine.key)
        .equals(request.headers.getOrDefault("authorization", "Bearer "))) {
      request.answer(401, "{'error':'Unauthorized'}");
    } else if (request.route.equals("/v1/models")) {
      request.answer(200, models);
    } else if (request.route.equals("/server_info")) {
      request.answer(200, flags);
    } else if (request.route.equals("/tokenize")) {
      request.answer(200, "{'count':1,'tokens':[7]}");
    } else {
      engine.serve(this, request);
    }
  }

  /** As a real worker does on SIGTERM, it goes on with the requests that it has. */
  @Override
  public void close() {
    try {
      server.close();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
