package dev.baton.router.standin;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** One request to a stand-in, with the socket's every byte under the test's control. */
public final class Exchange {
  private static final JsonMapper STRICT =
      JsonMapper.builder().enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION).build();

  public final String route;
  public final Map<String, String> headers = new HashMap<>();
  public final String text;
  public final Socket socket;
  private boolean streaming;

  Exchange(Socket socket, DataInputStream in) throws IOException {
    this.socket = socket;
    route = line(in).split(" ", -1)[1];
    for (String header = line(in); !header.isEmpty(); header = line(in)) {
      String[] parts = header.split(":\\s*", 2);
      headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1]);
    }
    byte[] body = new byte[Integer.parseInt(headers.getOrDefault("content-length", "0"))];
    in.readFully(body);
    text = new String(body, UTF_8);
  }

  public ObjectNode body() {
    return STRICT.readTree(text).asObject();
  }

  /** {@code json} here and below may have single quotes. */
  public void answer(int status, Object json) throws IOException {
    String body = json instanceof String quoted ? quoted.replace('\'', '"') : json.toString();
    write(
        "HTTP/1.1 %d X\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s"
            .formatted(status, body.getBytes(UTF_8).length, body));
  }

  public void event(Object json) throws IOException {
    chunk("data: " + (json instanceof String quoted ? quoted.replace('\'', '"') : json) + "\n\n");
  }

  public void chunk(String part) throws IOException {
    if (!streaming) {
      write(
          "HTTP/1.1 200 OK\r\ncontent-type: text/event-stream; charset=utf-8\r\ntransfer-encoding: chunked\r\n\r\n");
    }
    streaming = true;
    write("%x\r\n%s\r\n".formatted(part.getBytes(UTF_8).length, part));
  }

  public void end() throws IOException {
    chunk("");
  }

  public void write(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(UTF_8));
  }

  public void cut() throws IOException {
    socket.close();
  }

  /** Returns once the router has closed its side. */
  public void awaitLeaving() throws IOException {
    assertThat(socket.getInputStream().read()).isEqualTo(-1);
  }

  private static String line(DataInputStream in) throws IOException {
    ByteArrayOutputStream line = new ByteArrayOutputStream();
    for (byte b = in.readByte(); b != '\n'; b = in.readByte()) {
      line.write(b);
    }
    return line.toString(ISO_8859_1).strip();
  }
}
