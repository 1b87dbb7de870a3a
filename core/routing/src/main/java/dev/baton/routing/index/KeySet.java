package dev.baton.routing.index;

import dev.baton.protocol.BlockHash;
import java.util.Arrays;

/** A set of well-mixed 64-bit keys in one array that never grows: linear probing, half full. */
final class KeySet {
  static final int SLOTS_PER_KEY = 2;

  private static final long EMPTY = 0;

  private final long[] slots;
  private final int capacity;
  private int size;

  KeySet(int capacity) {
    this.capacity = capacity;
    this.slots = new long[SLOTS_PER_KEY * Math.max(1, capacity)];
  }

  /** Half of a hash is enough here: a collision misplaces a request, and the node checks all. */
  static long keyOf(BlockHash hash) {
    return keyOf(hash.high());
  }

  static long keyOf(long hash) {
    return hash == EMPTY ? 1 : hash;
  }

  int size() {
    return size;
  }

  int capacity() {
    return capacity;
  }

  boolean contains(long key) {
    return slots[find(key)] == key;
  }

  /** Drops the key if the set is full. */
  void add(long key) {
    int slot = find(key);
    if (slots[slot] == EMPTY && size < capacity) {
      slots[slot] = key;
      size++;
    }
  }

  /** Later keys move back into the hole, so no tombstone is left to lengthen searches. */
  void remove(long key) {
    int hole = find(key);
    if (slots[hole] == EMPTY) {
      return;
    }
    for (int slot = next(hole); slots[slot] != EMPTY; slot = next(slot)) {
      if (distance(home(slots[slot]), slot) >= distance(hole, slot)) {
        slots[hole] = slots[slot];
        hole = slot;
      }
    }
    slots[hole] = EMPTY;
    size--;
  }

  void clear() {
    if (size > 0) {
      Arrays.fill(slots, EMPTY);
      size = 0;
    }
  }

  long bytes() {
    return (long) slots.length * Long.BYTES;
  }

  /** The key's slot, or the empty one where it belongs. */
  private int find(long key) {
    int slot = home(key);
    while (slots[slot] != key && slots[slot] != EMPTY) {
      slot = next(slot);
    }
    return slot;
  }

  private int home(long key) {
    return (int) Math.unsignedMultiplyHigh(key, slots.length);
  }

  private int next(int slot) {
    return slot + 1 == slots.length ? 0 : slot + 1;
  }

  private int distance(int from, int to) {
    return to >= from ? to - from : to + slots.length - from;
  }
}
