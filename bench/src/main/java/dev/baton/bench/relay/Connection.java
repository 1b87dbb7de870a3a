package dev.baton.bench.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Locale;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/**
 * Either end of an HTTP/1.1 connection, with a character for each byte. The JDK's client and server
 * take longer over a request than a router does, and would hide it.
 */
final class Connection implements AutoCloseable {
  /** A length of {@link #CHUNKED} is not known beforehand. */
  record Head(String firstLine, int length) {}

  static final int CHUNKED = -1;

  private final Socket socket;
  private final InputStream in;

  Connection(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
  }

  /** In one write, so that it leaves at once and as one piece. */
  void send(String bytes) throws IOException {
    socket.getOutputStream().write(bytes.getBytes(ISO_8859_1));
    // Or a router that has left Nagle's algorithm on would wait 40 ms for each acknowledgement.
    socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
  }

  static String message(String head, String type, String body) {
    return head
        + "\r\nContent-Type: "
        + type
        + "\r\nContent-Length: "
        + body.length()
        + "\r\n\r\n"
        + body;
  }

  static String chunk(String bytes) {
    return Integer.toHexString(bytes.length()) + "\r\n" + bytes + "\r\n";
  }

  Head readHead() throws IOException {
    String firstLine = readLine();
    int length = 0;
    for (String line = readLine(); !line.isEmpty(); line = readLine()) {
      String header = line.toLowerCase(Locale.ROOT);
      if (header.startsWith("content-length:")) {
        length = Integer.parseInt(header.substring(header.indexOf(':') + 1).strip());
      } else if (header.startsWith("transfer-encoding:")) {
        length = CHUNKED;
      }
    }
    return new Head(firstLine, length);
  }

  String readBody(Head head) throws IOException {
    if (head.length() != CHUNKED) {
      return read(head.length());
    }
    StringBuilder body = new StringBuilder();
    readChunks(body::append);
    return body.toString();
  }

  void readChunks(Consumer<String> chunks) throws IOException {
    for (int size; (size = Integer.parseInt(readLine(), 16)) > 0; readLine()) {
      chunks.accept(read(size));
    }
    readLine();
  }

  private String read(int length) throws IOException {
    byte[] bytes = new byte[length];
    if (in.readNBytes(bytes, 0, length) < length) {
      throw new EOFException("the connection has closed within a body");
    }
    return new String(bytes, ISO_8859_1);
  }

  private String readLine() throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException("the connection has closed");
      }
      line.append((char) next);
    }
    return line.toString().stripTrailing();
  }

  @Override
  public void close() throws IOException {
    socket.close();
  }
}
