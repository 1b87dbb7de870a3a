package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The environment, as huggingface_hub reads it. An empty variable counts as unset. */
final class HubSettings {
  private final Map<String, String> environment;

  HubSettings(Map<String, String> environment) {
    this.environment = Map.copyOf(environment);
  }

  /** A shell leaves the tilde alone in {@code --model=~/folder} and in quotes. */
  static Path expand(String path, Path userHome) {
    return path.startsWith("~/") ? userHome.resolve(path.substring(2)) : Path.of(path);
  }

  Path userHome() {
    return Path.of(first("HOME").orElse(System.getProperty("user.home")));
  }

  Path cache() {
    return path("HF_HUB_CACHE", "HUGGINGFACE_HUB_CACHE").orElse(home().resolve("hub"));
  }

  boolean offline() {
    return first("HF_HUB_OFFLINE", "TRANSFORMERS_OFFLINE")
        .filter(value -> Set.of("1", "on", "yes", "true").contains(value.toLowerCase(Locale.ROOT)))
        .isPresent();
  }

  /** Has no slash at its end. */
  URI endpoint() {
    String address = first("HF_ENDPOINT").orElse("https://huggingface.co");
    return webAddress("HF_ENDPOINT", address.replaceAll("/+$", ""));
  }

  Optional<String> token() throws IOException {
    Optional<String> token = first("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN");
    Path file = path("HF_TOKEN_PATH").orElse(home().resolve("token"));
    if (token.isEmpty() && Files.isReadable(file)) {
      token = Optional.of(Files.readString(file).strip()).filter(text -> !text.isEmpty());
    }
    // The JDK's own complaint about a header would print the token.
    if (token.isPresent() && !token.get().matches("\\p{Graph}+")) {
      throw new ModelException("HF_TOKEN, or else " + file + ", must hold one token and no more");
    }
    return token;
  }

  Duration lookupTimeout() {
    return seconds("HF_HUB_ETAG_TIMEOUT", 10);
  }

  /** The longest silence within a download. */
  Duration downloadTimeout() {
    return seconds("HF_HUB_DOWNLOAD_TIMEOUT", 30);
  }

  Optional<Path> path(String... names) {
    return first(names).map(value -> expand(value, userHome()).toAbsolutePath());
  }

  Optional<String> first(String... names) {
    return Arrays.stream(names)
        .map(name -> environment.getOrDefault(name, "").strip())
        .filter(value -> !value.isEmpty())
        .findFirst();
  }

  /** A refusal does not repeat the address, which may hold a password. */
  static URI webAddress(String variable, String address) {
    String problem = variable + " must be an address such as http://host:port or https://host";
    try {
      URI uri = new URI(address);
      if (uri.getHost() == null || !address.matches("https?://.*")) {
        throw new ModelException(problem);
      }
      return uri;
    } catch (URISyntaxException _) {
      throw new ModelException(problem);
    }
  }

  private Path home() {
    return path("HF_HOME")
        .orElse(path("XDG_CACHE_HOME").orElse(userHome().resolve(".cache")).resolve("huggingface"));
  }

  private Duration seconds(String name, long otherwise) {
    String value = first(name).orElse(Long.toString(otherwise));
    if (!value.matches("[1-9]\\d{0,11}")) {
      throw new ModelException(name + " must be a positive whole number of seconds: " + value);
    }
    return Duration.ofSeconds(Long.parseLong(value));
  }
}
