package dev.baton.engine.gpu.experts;

/**
 * The operands of {@link GpuExperts#queue}.
 *
 * @param gateUpStride the rows from an expert's first to the next one's, as is {@code downStride};
 *     with 1 the experts overlap, which lets a trial have all of them in the memory of one
 */
record ExpertCall(
    int rows,
    long input,
    ExpertWeights weights,
    int gateUpStride,
    int downStride,
    float scale,
    long residual,
    ExpertScratch scratch) {}
