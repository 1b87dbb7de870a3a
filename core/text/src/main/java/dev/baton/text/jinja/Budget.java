package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.List;
import java.util.Map;

/**
 * Keeps one rendering's memory and time in proportion to its input. Without it, a loop within a
 * loop over the messages, or an indented {@code tojson} of deep lists, would let a request of
 * megabytes take hours or gigabytes. Work is counted in characters copied.
 */
final class Budget {
  /** How much longer than the input a text may grow: the markup of some 100,000 messages. */
  private static final int GROWTH = 1 << 23;

  private static final int WORK_OF_AN_ITEM = 32;
  private static final int WORK_OF_A_PASS = 4096;

  /** A million passes, so a template may compare each of a thousand messages with each other. */
  private static final long FREE_WORK = 1L << 32;

  private long longest = GROWTH;
  private long work = FREE_WORK;

  /** Each value of the input earns two passes of a loop. */
  void allowFor(Object input) {
    work += 2 * WORK_OF_A_PASS;
    switch (input) {
      case String text -> longest += text.length();
      case List<?> list -> list.forEach(this::allowFor);
      case Map<?, ?> dict -> dict.values().forEach(this::allowFor);
      default -> {}
    }
  }

  void requireLength(long length) {
    if (length > longest) {
      throw new TemplateException(
          "it would make a text over %,d characters longer than the request".formatted(GROWTH));
    }
  }

  void spendOnPass() {
    if (Thread.currentThread().isInterrupted()) {
      throw new TemplateException("it was cancelled");
    }
    spend(WORK_OF_A_PASS);
  }

  /** For making or going through a string or a list, which it returns. */
  <T> T spendOn(T value) {
    if (value instanceof String text) {
      requireLength(text.length());
      spend(text.length());
    } else if (value instanceof List<?> list) {
      requireLength(list.size());
      spend((long) list.size() * WORK_OF_AN_ITEM);
    }
    return value;
  }

  private void spend(long amount) {
    work -= amount;
    if (work < 0) {
      throw new TemplateException("it would take too many steps; send fewer messages or tools");
    }
  }
}
