package dev.baton.cli.options;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;

/** Flags of a router. */
public final class RouterOptions {
  public enum Disaggregate {
    AUTO,
    ALWAYS,
    NEVER
  }

  enum GenerationConfig {
    AUTO,
    VLLM
  }

  @Mixin LimitOptions limits = new LimitOptions();

  @Option(
      names = "--generation-config",
      paramLabel = "auto|vllm",
      description =
          "Sampling defaults: auto takes the model's generation_config.json, vllm ignores it. Default: auto.")
  @Nullable GenerationConfig generationConfig;

  @Option(
      names = "--chat-template",
      paramLabel = "FILE",
      description = "A Jinja template to use in the place of the model's own.")
  @Nullable Path chatTemplate;

  @Option(
      names = "--disaggregate",
      paramLabel = "auto|always|never",
      description = "When a prefill node computes the prompt. Default: auto, for long prompts.")
  public Disaggregate disaggregate = Disaggregate.AUTO;

  @Mixin public AccessOptions access = new AccessOptions();

  @Option(
      names = "--ssl-certfile",
      paramLabel = "FILE",
      description = "Serves HTTPS with this PEM certificate chain, and follows its renewals.")
  public @Nullable Path sslCertfile;

  @Option(names = "--ssl-keyfile", paramLabel = "FILE", description = "Its PEM private key.")
  @Nullable Path sslKeyfile;

  @Option(
      names = "--shutdown-timeout",
      paramLabel = "TIME",
      converter = Values.Time.class,
      description = "How long a router's requests may go on after its SIGTERM. Default: 5m.")
  public @Nullable String shutdownTimeout;

  @Mixin QueueOptions queue = new QueueOptions();

  @Option(
      names = "--max-body-mib",
      paramLabel = "N",
      description = "The most MiB in a request's body. Default: 8.")
  public @Nullable Integer maxBodyMib;

  @Option(
      names = "--max-json-depth",
      paramLabel = "N",
      description = "The deepest nesting in a body. Default: 64.")
  public @Nullable Integer maxJsonDepth;

  @Option(
      names = "--max-schema-depth",
      paramLabel = "N",
      description = "The deepest nesting in a JSON schema. Default: 32.")
  public @Nullable Integer maxSchemaDepth;

  @Option(
      names = "--max-stops",
      paramLabel = "N",
      description = "The most stop strings, and stop tokens, in a request. Default: 64.")
  public @Nullable Integer maxStops;

  @Option(
      names = "--max-stop-length",
      paramLabel = "N",
      description = "The most characters in a stop string. Default: 1024.")
  public @Nullable Integer maxStopLength;

  @Option(
      names = "--max-n",
      paramLabel = "N",
      description = "The most choices (n) for a prompt. Default: 128.")
  public @Nullable Integer maxN;

  @Option(
      names = "--max-choices",
      paramLabel = "N",
      description = "The most prompts times n in one request. Default: 1024.")
  public @Nullable Integer maxChoices;

  @Option(
      names = "--max-held-tokens",
      paramLabel = "N",
      description =
          "The most tokens and alternatives in an unstreamed answer or an echo. Default: 1000000.")
  public @Nullable Integer maxHeldTokens;

  public boolean hasTls() {
    return sslCertfile != null && !sslCertfile.toString().isEmpty();
  }

  /** The router checks this too, but only once the model has been fetched. */
  public void requireBothTlsFiles() {
    if (hasTls() != (sslKeyfile != null && !sslKeyfile.toString().isEmpty())) {
      throw new IllegalArgumentException(
          "--ssl-certfile and --ssl-keyfile must be set together. If one file holds both, name it twice");
    }
  }

  /** A complaint for each flag that names a file which cannot be read. */
  public List<String> unreadableFiles() {
    return CommandSpec.forAnnotatedObject(this).options().stream()
        .filter(option -> option.longestName().matches("--chat-template|--ssl-.*"))
        .filter(option -> option.getValue() instanceof Path file && !isReadable(file))
        .map(option ->
            "%s names %s, which is not a file that this user can read"
                .formatted(option.longestName(), option.<Path>getValue()))
        .toList();
  }

  private static boolean isReadable(Path file) {
    return file.toString().isEmpty() || (Files.isRegularFile(file) && Files.isReadable(file));
  }
}
