package dev.baton.bench.serve;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.Authenticator;
import java.net.HttpURLConnection;
import java.net.URI;
import java.net.UnknownHostException;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One server's routes. Each call has a connection of its own, as separate users would, so that none
 * fails on one that the server has just closed. Interrupting a virtual thread ends its call.
 */
public final class Server {
  private static final Duration CONNECT_WAIT = Duration.ofSeconds(30);
  private static final Duration ANSWER_WAIT = Duration.ofSeconds(30);
  private static final int MAX_ERROR_BYTES = 4096;
  private static final int MAX_CAUSE_LENGTH = 200;

  private final String root;
  private final @Nullable String apiKey;

  /** The URL may end in {@code /v1}, as OpenAI's clients want it. */
  public Server(String url, @Nullable String apiKey) {
    root = url.strip().replaceFirst("/*(/v1)?/*$", "");
    this.apiKey = apiKey == null ? null : apiKey.strip();
    if (!root.matches("(?i)https?://[^/@?#\\s]+[^?#\\s]*")) {
      throw new IllegalArgumentException(
          "--base-url must look like http://127.0.0.1:8000, with no password or query");
    }
  }

  String url() {
    return root;
  }

  /** Asks with GET if there is no body. */
  public JsonNode ask(String route, byte @Nullable [] body) throws IOException {
    try (InputStream answer = open(route, body, ANSWER_WAIT)) {
      return Wire.JSON.readTree(answer);
    } catch (JacksonException e) {
      throw new IOException("its answer is not JSON", e);
    }
  }

  /** It waits for as long as it takes. */
  InputStream stream(String route, byte[] body) throws IOException {
    return open(route, body, Duration.ZERO);
  }

  private InputStream open(String route, byte @Nullable [] body, Duration wait) throws IOException {
    HttpURLConnection http = (HttpURLConnection) URI.create(root + route).toURL().openConnection();
    http.setConnectTimeout((int) CONNECT_WAIT.toMillis());
    http.setReadTimeout((int) wait.toMillis());
    http.setInstanceFollowRedirects(false);
    http.setRequestProperty("Connection", "close");
    // The JDK pools a connection even then, but never lends it to a call of another authenticator.
    http.setAuthenticator(new Authenticator() {});
    http.setRequestProperty("Accept", "*/*");
    if (apiKey != null) {
      http.setRequestProperty("Authorization", "Bearer " + apiKey);
    }
    if (body != null) {
      http.setRequestProperty("Content-Type", "application/json");
      http.setDoOutput(true);
      http.setFixedLengthStreamingMode(body.length); // or a failed request is silently sent again
      try (OutputStream out = http.getOutputStream()) {
        out.write(body);
      }
    }
    if (http.getResponseCode() != HttpURLConnection.HTTP_OK) {
      throw new IOException(refusal(http));
    }
    return http.getInputStream();
  }

  private static String refusal(HttpURLConnection http) throws IOException {
    String status = "HTTP " + http.getResponseCode();
    if (http.getResponseCode() == HttpURLConnection.HTTP_UNAUTHORIZED) {
      return status + ": it wants another --api-key";
    }
    try (InputStream error = http.getErrorStream()) {
      String body = error == null ? "" : new String(error.readNBytes(MAX_ERROR_BYTES), UTF_8);
      return body.isBlank() ? status : status + ": " + messageIn(body);
    }
  }

  /** The message of an error in OpenAI's shape, or else the text itself, as one short line. */
  static String messageIn(String error) {
    String message;
    try {
      message = Wire.JSON.readTree(error).findPath("message").asString(error);
    } catch (JacksonException _) {
      message = error;
    }
    String line = message.replaceAll("[\\s\\p{Cc}]+", " ").strip();
    return line.length() > MAX_CAUSE_LENGTH ? line.substring(0, MAX_CAUSE_LENGTH) + "..." : line;
  }

  /** Java's message for an unknown host is only its name. */
  static String cause(IOException e) {
    return e instanceof UnknownHostException || e.getMessage() == null
        ? e.toString()
        : e.getMessage();
  }
}
