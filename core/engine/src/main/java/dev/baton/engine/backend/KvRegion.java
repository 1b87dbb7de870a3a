package dev.baton.engine.backend;

import dev.baton.device.Buffer;

/**
 * One allocation that holds a part of every block: that of block {@code b} starts at {@code b *
 * blockBytes}.
 *
 * @param holds for people, such as "layers 0-14"
 */
public record KvRegion(String holds, Buffer buffer, long blockBytes) {}
