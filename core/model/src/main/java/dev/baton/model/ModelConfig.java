package dev.baton.model;

/** The shape of a model. {@code architecture} is its {@code model_type}: llama, qwen2 or qwen3. */
public record ModelConfig(
    String architecture,
    int layers,
    int hiddenSize,
    int intermediateSize,
    int heads,
    int kvHeads,
    int headDim,
    int vocabSize,
    int maxPositions,
    float normEpsilon,
    Rope rope) {}
