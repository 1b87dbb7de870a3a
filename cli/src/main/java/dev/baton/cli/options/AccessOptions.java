package dev.baton.cli.options;

import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.trust.KeyFile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Who may call a router. */
public final class AccessOptions {
  @Option(
      names = "--api-key",
      arity = "1..*",
      paramLabel = "KEY",
      description =
          "Clients must send one of these as a bearer token or in x-api-key. Optional on loopback.")
  List<String> apiKey = new ArrayList<>();

  @Option(
      names = "--api-keys",
      paramLabel = "KEY,...",
      description = "Further keys. Its variable holds several, where BATON_API_KEY holds one.")
  @Nullable String apiKeys;

  @Option(
      names = "--api-key-file",
      paramLabel = "FILE",
      description = "Further keys, one on each line. The router follows changes to it.")
  @Nullable Path apiKeyFile;

  @Option(
      names = "--operator-token",
      paramLabel = "TOKEN",
      description =
          "/admin and the console ask for it as a bearer token. Default, on loopback only: an API key.")
  @Nullable String operatorToken;

  @Option(
      names = "--allowed-origins",
      paramLabel = "ORIGIN,...",
      description = "Web pages that may call the API from a browser, or * for all. Default: none.")
  @Nullable String allowedOrigins;

  public boolean hasApiKey() {
    return !apiKey.isEmpty() || apiKeys != null || apiKeyFile != null;
  }

  /** Makes those that a router needs beyond loopback, and returns them. */
  public Map<Secret, String> makeMissing() {
    Map<Secret, String> made = new LinkedHashMap<>();
    if (!hasApiKey()) {
      apiKey = List.of(ClusterToken.newSecret());
      made.put(Secret.API_KEY, apiKey.getFirst());
    }
    if (operatorToken == null) {
      operatorToken = ClusterToken.newSecret();
      made.put(Secret.OPERATOR_TOKEN, operatorToken);
    }
    return made;
  }

  /** One that {@code /admin} takes, if it asks for any. */
  public Optional<String> adminSecret() {
    return Stream.of(Stream.ofNullable(operatorToken), apiKey.stream(), listed(), inFile().stream())
        .flatMap(secrets -> secrets)
        .map(String::strip)
        .findFirst();
  }

  /** Variables for the router's process. Throws if a secret or the file is not fit for use. */
  public Map<String, String> secrets() {
    var _ = inFile();
    apiKey.forEach(Secret.API_KEY::with);
    if (apiKey.stream().skip(1).anyMatch(key -> key.contains(","))) {
      throw new IllegalArgumentException("--api-key takes keys with spaces between, not commas");
    }
    Map<String, String> secrets = new HashMap<>(Secret.OPERATOR_TOKEN.with(operatorToken));
    apiKey.stream().findFirst().map(Secret.API_KEY::with).ifPresent(secrets::putAll);
    if (apiKey.size() > 1 || apiKeys != null) {
      List<String> further =
          Stream.concat(apiKey.stream().skip(1), listed()).map(String::strip).toList();
      secrets.putAll(Secret.API_KEYS.with(String.join(",", further)));
    }
    return secrets;
  }

  private Stream<String> listed() {
    return Stream.of(Objects.toString(apiKeys, "").split("[,\\s]+")).filter(key -> !key.isEmpty());
  }

  private List<String> inFile() {
    return apiKeyFile == null ? List.of() : KeyFile.read(apiKeyFile);
  }
}
