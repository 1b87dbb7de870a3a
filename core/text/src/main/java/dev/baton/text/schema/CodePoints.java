package dev.baton.text.schema;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An immutable set of code points. */
final class CodePoints {
  static final int END = Character.MAX_CODE_POINT + 1;
  static final CodePoints NONE = new CodePoints(new int[0]);
  static final CodePoints ALL = NONE.complement();
  static final CodePoints DIGITS = range('0', '9');
  static final CodePoints LINE_ENDS = of("\n\r").union(range(0x2028, 0x2029));

  /** ECMAScript's {@code \s}. */
  static final CodePoints WHITESPACE =
      of(IntStream.of(' ', 0xa0, 0x1680, 0x202f, 0x205f, 0x3000, 0xfeff))
          .union(range('\t', '\r'))
          .union(range(0x2000, 0x200a))
          .union(LINE_ENDS);

  /** Ascending. Membership flips at each, starting outside the set. */
  private final int[] flips;

  CodePoints(int[] flips) {
    this.flips = flips;
  }

  static CodePoints range(int first, int last) {
    return first > last ? NONE : new CodePoints(new int[] {first, last + 1});
  }

  static CodePoints of(String characters) {
    return of(characters.codePoints());
  }

  private static CodePoints of(IntStream points) {
    return points.mapToObj(point -> range(point, point)).reduce(NONE, CodePoints::union);
  }

  int[] flips() {
    return flips;
  }

  boolean isEmpty() {
    return flips.length == 0;
  }

  boolean contains(int point) {
    return flipsUpTo(point) % 2 == 1;
  }

  /** Whether all of the range is in the set, or none of it. */
  boolean isUniform(int first, int last) {
    return flipsUpTo(first) == flipsUpTo(last);
  }

  CodePoints union(CodePoints other) {
    return where(other, point -> contains(point) || other.contains(point));
  }

  CodePoints intersection(CodePoints other) {
    return where(other, point -> contains(point) && other.contains(point));
  }

  CodePoints complement() {
    return where(range(0, END - 1), point -> point < END && !contains(point));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof CodePoints that && Arrays.equals(flips, that.flips);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(flips);
  }

  private int flipsUpTo(int point) {
    int found = Arrays.binarySearch(flips, point);
    return found >= 0 ? found + 1 : ~found;
  }

  private CodePoints where(CodePoints other, IntPredicate isMember) {
    int[] points = Arrays.copyOf(flips, flips.length + other.flips.length);
    System.arraycopy(other.flips, 0, points, flips.length, other.flips.length);
    Arrays.sort(points);
    int kept = 0;
    for (int point : points) {
      if (isMember.test(point) != (kept % 2 == 1)) {
        points[kept++] = point;
      }
    }
    return new CodePoints(Arrays.copyOf(points, kept));
  }
}
