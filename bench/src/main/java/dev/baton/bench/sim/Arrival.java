package dev.baton.bench.sim;

import java.time.Duration;

/** A request that comes {@code at} a time after the start, and asks for so many tokens. */
public record Arrival(Duration at, int[] prompt, int outputTokens) {}
