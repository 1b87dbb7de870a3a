package dev.baton.model;

import org.jspecify.annotations.Nullable;

/** One decoder layer. The query and key norms, where present, apply to each head before RoPE. */
public record Layer(
    Tensor attentionNorm,
    Linear query,
    Linear key,
    Linear value,
    Linear output,
    @Nullable Tensor queryNorm,
    @Nullable Tensor keyNorm,
    Tensor mlpNorm,
    Linear gate,
    Linear up,
    Linear down) {}
