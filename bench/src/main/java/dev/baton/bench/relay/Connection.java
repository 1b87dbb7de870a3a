package dev.baton.bench.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Locale;
import java.util.function.Consumer;
import jdk.net.ExtendedSocketOptions;

/**
 * Either end of an HTTP/1.1 connection, with a character for each byte. The JDK's client and server
 * take longer over a request than a router does, and would hide it. So would this process's
 * collector, if long bodies were allocated.
 */
final class Connection implements AutoCloseable {
  /** A length of {@link #CHUNKED} is not known beforehand. */
  record Head(String firstLine, int length) {}

  static final int CHUNKED = -1;

  private final Socket socket;
  private final InputStream in;
  private final OutputStream out;
  private byte[] received = new byte[0];

  Connection(Socket socket) throws IOException {
    this.socket = socket;
    socket.setTcpNoDelay(true);
    in = new BufferedInputStream(socket.getInputStream());
    out = new BufferedOutputStream(socket.getOutputStream());
  }

  /** It leaves at once. */
  void send(String head, byte[]... body) throws IOException {
    out.write(bytes(head));
    for (byte[] part : body) {
      out.write(part);
    }
    out.flush();
    // Or a router that has left Nagle's algorithm on would wait 40 ms for each acknowledgement.
    socket.setOption(ExtendedSocketOptions.TCP_QUICKACK, true);
  }

  void sendMessage(String head, String type, byte[]... body) throws IOException {
    int length = Arrays.stream(body).mapToInt(part -> part.length).sum();
    send(head + "\r\nContent-Type: " + type + "\r\nContent-Length: " + length + "\r\n\r\n", body);
  }

  static byte[] bytes(String text) {
    return text.getBytes(ISO_8859_1);
  }

  static String text(ByteBuffer bytes) {
    return new String(bytes.array(), bytes.arrayOffset(), bytes.limit(), ISO_8859_1);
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

  /** Valid until the next read. */
  ByteBuffer readBody(Head head) throws IOException {
    if (head.length() != CHUNKED) {
      return read(head.length());
    }
    StringBuilder body = new StringBuilder();
    readChunks(body::append);
    return ByteBuffer.wrap(bytes(body.toString()));
  }

  void readChunks(Consumer<String> chunks) throws IOException {
    for (int size; (size = Integer.parseInt(readLine(), 16)) > 0; readLine()) {
      chunks.accept(text(read(size)));
    }
    readLine();
  }

  private ByteBuffer read(int length) throws IOException {
    if (received.length < length) {
      received = new byte[length + length / 8];
    }
    if (in.readNBytes(received, 0, length) < length) {
      throw new EOFException("the connection has closed within a body");
    }
    return ByteBuffer.wrap(received, 0, length);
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
