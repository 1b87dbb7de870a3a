package dev.baton.model;

/** Where a model's weights come from. The names are vLLM's. */
public enum LoadFormat {
  AUTO,
  SAFETENSORS,
  /** Random values in the shapes that config.json gives, for timing a model without its files. */
  DUMMY;

  public static final String DUMMY_WARNING =
      "--load-format dummy: THE WEIGHTS ARE RANDOM, so every answer is noise";

  public boolean isDummy() {
    return this == DUMMY;
  }
}
