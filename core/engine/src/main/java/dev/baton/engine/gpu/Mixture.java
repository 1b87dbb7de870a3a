package dev.baton.engine.gpu;

import dev.baton.engine.gpu.Slab.Span;
import dev.baton.engine.gpu.experts.ExpertShape;
import dev.baton.engine.gpu.experts.ExpertWeights;

/** A layer's router and experts on the GPU, laid out as {@link ExpertWeights} has them. */
record Mixture(ExpertShape shape, Span router, Span gateUp, Span down) {
  ExpertWeights addresses() {
    return new ExpertWeights(router.address(), gateUp.address(), down.address());
  }
}
