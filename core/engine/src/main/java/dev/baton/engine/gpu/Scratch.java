package dev.baton.engine.gpu;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.gpu.Slab.Span;

/**
 * What a pass works in, sized for the largest batch. The residual stream, the partial results of
 * attention and the logits are f32; other activations are 16-bit.
 */
record Scratch(
    Span batch,
    Span residual,
    Span normalized,
    Span qkv,
    Span partials,
    Span attended,
    Span gateUp,
    Span activated,
    Span logits,
    Span picks) {

  static Scratch reserve(Slab slab, AttentionPlanner planner, BackendSettings settings) {
    Shape shape = planner.shape();
    long tokens = settings.maxBatchTokens();
    long draws = Math.min(settings.maxSequences(), tokens);
    long column = tokens * shape.precision().bytes();

    return new Scratch(
        slab.reserve(BatchWriter.maxBytes(planner, settings)),
        slab.reserve(tokens * shape.hidden() * Float.BYTES),
        slab.reserve(column * shape.hidden()),
        slab.reserve(column * shape.qkvHeads() * shape.headDim()),
        slab.reserve(planner.maxParts() * shape.partBytes()),
        slab.reserve(column * shape.queryWidth()),
        slab.reserve(column * 2 * shape.intermediate()),
        slab.reserve(column * shape.intermediate()),
        slab.reserve(draws * shape.vocabulary() * Float.BYTES),
        slab.reserve(draws * Integer.BYTES));
  }
}
