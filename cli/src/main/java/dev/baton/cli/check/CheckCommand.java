package dev.baton.cli.check;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.Wire;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** What {@code helm test} runs, since the images hold no other HTTP client. */
@Command(
    name = "check",
    description = "Asks a router for a few tokens, and says who made them.",
    footer = {"%nExample:", "  baton check --url http://127.0.0.1:8000"})
public final class CheckCommand implements Callable<Integer> {
  private static final Duration WAIT = Duration.ofMinutes(2);

  private static final String REQUEST =
      """
      {"prompt": "Hello", "max_tokens": 4, "ignore_eos": true}\
      """;

  @Option(
      names = "--url",
      paramLabel = "URL",
      description = "The router. Default: ${DEFAULT-VALUE}.")
  URI url = URI.create("http://127.0.0.1:8000");

  @Option(names = "--api-key", paramLabel = "KEY", description = "The router's API key.")
  @Nullable String apiKey;

  @Option(
      names = "--ssl-certfile",
      paramLabel = "FILE",
      description = "Trusts only this certificate of the router's, whatever name it bears.")
  @Nullable Path certificate;

  @Override
  public Integer call() {
    if (!List.of("http", "https").contains(String.valueOf(url.getScheme()))
        || url.getHost() == null) {
      throw new IllegalArgumentException("--url must look like http://host:port, not " + url);
    }
    if (certificate != null && !Files.isReadable(certificate)) {
      throw new IllegalArgumentException(
          "--ssl-certfile names %s, which cannot be read".formatted(certificate));
    }
    try {
      System.out.println(describe(ask()));
      return 0;
    } catch (IOException e) {
      throw new IllegalStateException("got no answer from %s, the --url: %s".formatted(url, e), e);
    }
  }

  private HttpURLConnection ask() throws IOException {
    HttpURLConnection call =
        new RouterCalls(url, apiKey, certificate).open("/v1/completions", WAIT);
    call.setRequestProperty("Content-Type", "application/json");
    call.setDoOutput(true);
    call.getOutputStream().write(REQUEST.getBytes(UTF_8));
    return call;
  }

  private String describe(HttpURLConnection call) throws IOException {
    int status = call.getResponseCode();
    if (status != 200) {
      InputStream body = call.getErrorStream();
      String reason = body == null ? "" : new String(body.readNBytes(1000), UTF_8);
      throw new IllegalStateException("%s answered %d %s".formatted(url, status, reason));
    }
    JsonNode answer = Wire.JSON.readTree(call.getInputStream());
    String prefill = call.getHeaderField("x-baton-prefill");
    return "%s made %d tokens on %s%s"
        .formatted(
            answer.required("model").asString(),
            answer.requiredAt("/usage/completion_tokens").asInt(),
            call.getHeaderField("x-baton-decode"),
            prefill == null ? "" : ", with KV from " + prefill);
  }
}
