package dev.baton.cli.options;

import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags of a router. */
public final class RouterOptions {
  public enum Disaggregate {
    AUTO,
    ALWAYS,
    NEVER
  }

  @Option(
      names = "--served-model-name",
      paramLabel = "NAME",
      description = "The model's name in the API. Default: the value of --model.")
  public @Nullable String servedModelName;

  @Option(
      names = "--disaggregate",
      paramLabel = "auto|always|never",
      description = "When a prefill node computes the prompt. Default: auto, for long prompts.")
  public Disaggregate disaggregate = Disaggregate.AUTO;
}
