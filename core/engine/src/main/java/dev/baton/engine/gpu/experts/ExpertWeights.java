package dev.baton.engine.gpu.experts;

/**
 * The addresses of a layer's matrices, each aligned to 16 bytes.
 *
 * @param router [experts][hidden]
 * @param gateUp [experts][the gate, then the up projection][intermediate][hidden]
 * @param down [experts][hidden][intermediate]
 */
public record ExpertWeights(long router, long gateUp, long down) {}
