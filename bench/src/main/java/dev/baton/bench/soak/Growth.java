package dev.baton.bench.soak;

import dev.baton.bench.Report;
import java.util.List;

/** How one measure of one process has changed from the middle of a soak to its end. */
record Growth(String name, String unit, long before, long after, long allowed) {
  /** A JVM goes on compiling for minutes, and its heap and its allocator's arenas settle slowly. */
  private static final long ALLOWED_MIB = 48;

  /** Pools may come to hold a connection to each peer for each choice that can be open at once. */
  static List<Growth> between(String process, Footprint before, Footprint after, int pooled) {
    return List.of(
        new Growth(
            process + ": memory",
            "MiB",
            before.residentBytes() >> 20,
            after.residentBytes() >> 20,
            ALLOWED_MIB),
        new Growth(
            process + ": descriptors",
            "",
            before.descriptors().size(),
            after.descriptors().size(),
            0),
        new Growth(
            process + ": HTTP connections", "", before.connections(), after.connections(), pooled),
        new Growth(
            process + ": shared mappings",
            "",
            before.sharedMappings().size(),
            after.sharedMappings().size(),
            0));
  }

  boolean isFlat() {
    return after - before <= allowed;
  }

  String complaint() {
    return "%s: %d at half time and %d at the end, with %d more allowed"
        .formatted(name, before, after, allowed);
  }

  Report.Row row() {
    return new Report.Row(name, (double) after, unit, before + " at half time");
  }
}
