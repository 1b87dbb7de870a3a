package dev.baton.engine.backend;

import dev.baton.device.Buffer;

/**
 * One allocation that holds a part of every block of one group: that of block {@code b} starts at
 * {@code b * blockBytes}. A stage with no layer of a group has no region for it.
 *
 * @param holds for people, such as "layers 0-14"
 * @param group an index into the layout's groups
 */
public record KvRegion(String holds, int group, Buffer buffer, long blockBytes) {
  public KvRegion inGroup(int index) {
    return new KvRegion(holds, index, buffer, blockBytes);
  }
}
