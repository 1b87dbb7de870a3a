package dev.baton.model;

import dev.baton.model.block.CacheGroup;
import java.util.List;

/**
 * What is known of a model without its weights.
 *
 * @param architecture its {@code model_type}
 * @param shape the sizes that all revisions of a model have in common, for people
 * @param rope equal for equal RoPE settings, however the file spelled them
 */
public record ModelConfig(
    String architecture,
    int layers,
    int hiddenSize,
    int vocabSize,
    int maxPositions,
    List<CacheGroup> cacheGroups,
    String shape,
    String rope) {}
