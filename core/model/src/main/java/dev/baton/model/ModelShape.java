package dev.baton.model;

/** The sizes that all revisions of a model have in common, unlike its context and RoPE settings. */
public final class ModelShape {
  private ModelShape() {}

  /** Equal for equal shapes. */
  public static String of(ModelConfig config) {
    return "%s, %d layers of %d, MLP %d, %d/%d heads of %d, %d tokens"
        .formatted(
            config.architecture(),
            config.layers(),
            config.hiddenSize(),
            config.intermediateSize(),
            config.heads(),
            config.kvHeads(),
            config.headDim(),
            config.vocabSize());
  }
}
