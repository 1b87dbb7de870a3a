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
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tools.jackson.databind.JsonNode;

/** What {@code helm test} runs, since the images hold no other HTTP client. */
@Command(
    name = "check",
    description = "Asks a router for a few tokens of each model, and says who made them.",
    footer = {"%nExample:", "  baton check --url http://127.0.0.1:8000"})
public final class CheckCommand implements Callable<Integer> {
  private static final Duration WAIT = Duration.ofMinutes(2);

  /** What vLLM and SGLang answer for a model that only embeds or ranks. */
  private static final Set<Integer> NO_TEXT = Set.of(400, 404, 501);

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
      check(models());
      return 0;
    } catch (IOException e) {
      throw new IllegalStateException("got no answer from %s: %s".formatted(url, e), e);
    }
  }

  private List<String> models() throws IOException {
    HttpURLConnection call = open("/v1/models");
    if (call.getResponseCode() != 200) {
      throw new IllegalStateException(refusal(call));
    }
    List<String> names =
        Wire.JSON.readTree(call.getInputStream()).path("data").findValuesAsString("id");
    if (names.isEmpty()) {
      throw new IllegalStateException(url + " lists no model, since no worker has answered it");
    }
    return names;
  }

  /** Tries them all, so that one model's outage hides nothing of the others. */
  private void check(List<String> models) throws IOException {
    List<String> failed = new ArrayList<>();
    List<String> textless = new ArrayList<>();
    for (String model : models) {
      HttpURLConnection call = complete(model);
      if (call.getResponseCode() == 200) {
        System.out.println(describe(model, call));
      } else {
        (NO_TEXT.contains(call.getResponseCode()) ? textless : failed)
            .add("for %s, %s".formatted(model, refusal(call)));
      }
    }
    if (textless.size() == models.size()) {
      failed.addAll(textless);
    } else {
      textless.forEach(
          refusal -> System.out.println("Not checked, as it makes no text: " + refusal));
    }
    if (!failed.isEmpty()) {
      throw new IllegalStateException(String.join("\n", failed));
    }
  }

  private HttpURLConnection complete(String model) throws IOException {
    HttpURLConnection call = open("/v1/completions");
    call.setRequestProperty("Content-Type", "application/json");
    call.setDoOutput(true);
    Wire.JSON.writeValue(
        call.getOutputStream(),
        Map.of("model", model, "prompt", "Hello", "max_tokens", 4, "ignore_eos", true));
    return call;
  }

  private HttpURLConnection open(String route) throws IOException {
    return new RouterCalls(url, apiKey, certificate).open(route, WAIT);
  }

  private String refusal(HttpURLConnection call) throws IOException {
    InputStream body = call.getErrorStream();
    String reason = body == null ? "" : new String(body.readNBytes(1000), UTF_8);
    return "%s answered %d %s".formatted(url, call.getResponseCode(), reason);
  }

  private static String describe(String model, HttpURLConnection call) throws IOException {
    JsonNode answer = Wire.JSON.readTree(call.getInputStream());
    String weights = answer.path("system_fingerprint").asString("");
    String prefill = call.getHeaderField("x-baton-prefill");
    return "%s made %d tokens on %s%s%s"
        .formatted(
            model,
            answer.requiredAt("/usage/completion_tokens").asInt(),
            call.getHeaderField("x-baton-decode"),
            prefill == null ? "" : ", with KV from " + prefill,
            weights.isEmpty() ? "" : " (" + weights + ")");
  }
}
