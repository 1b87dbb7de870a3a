package dev.baton.protocol;

/** The state of a KV pool. Every block is in just one of the four states. */
public record BlockCounts(int total, int free, int cached, int held, int quarantined) {}
