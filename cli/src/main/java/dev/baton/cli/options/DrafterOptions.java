package dev.baton.cli.options;

import dev.baton.engine.DrafterChoice;
import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What guesses a model's tokens. */
public final class DrafterOptions {
  @Option(
      names = "--speculate",
      paramLabel = "ngram|ID|DIR",
      description =
          "Guesses tokens from the text, a smaller model or an EAGLE-3 head. Default: off.")
  @Nullable String speculate;

  public boolean isGiven() {
    return speculate != null && !speculate.isBlank();
  }

  /** Downloads what is missing, showing progress, and checks that it can draft for the model. */
  public Optional<DrafterChoice> fetch(ModelFolder model) {
    return fetch(model, Hub.fromEnvironment(System.getenv()));
  }

  public Optional<DrafterChoice> fetch(ModelFolder model, Hub hub) {
    return DrafterChoice.of(Objects.toString(speculate, ""), model, hub, new DownloadProgress());
  }
}
