package dev.baton.text.schema;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;

/** Unicode's general categories, by their short names. They are worked out on first use. */
final class Categories {
  /** In the order of {@link Character#getType}, which skips 17. */
  private static final List<String> NAMES =
      List.of(
          "Cn Lu Ll Lt Lm Lo Mn Me Mc Nd Nl No Zs Zl Zp Cc Cf -- Co Cs Pd Ps Pe Pc Po Sm Sc Sk So Pi Pf"
              .split(" "));

  private static final Map<String, CodePoints> SETS = tabulate();

  private Categories() {}

  static Optional<CodePoints> named(String name) {
    return Optional.ofNullable(SETS.get(name));
  }

  private static Map<String, CodePoints> tabulate() {
    Map<Integer, IntStream.Builder> flips = new HashMap<>();
    for (int from = 0, to = 1; to <= CodePoints.END; to++) {
      if (to == CodePoints.END || Character.getType(to) != Character.getType(from)) {
        flips.computeIfAbsent(Character.getType(from), _ -> IntStream.builder()).add(from).add(to);
        from = to;
      }
    }
    Map<String, CodePoints> sets = new HashMap<>();
    flips.forEach((type, points) -> {
      CodePoints set = new CodePoints(points.build().toArray());
      sets.put(NAMES.get(type), set);
      sets.merge(NAMES.get(type).substring(0, 1), set, CodePoints::union);
    });
    return Map.copyOf(sets);
  }
}
