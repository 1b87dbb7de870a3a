package dev.baton.device;

/** The extent of a launch: {@code x} by {@code y} groups, each of {@code threads} threads. */
public record Grid(int x, int y, int threads) {}
