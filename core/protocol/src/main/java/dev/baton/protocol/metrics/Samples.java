package dev.baton.protocol.metrics;

import java.util.List;

/** Reads one of Baton's own scrapes. */
public final class Samples {
  private Samples() {}

  /**
   * The sum of the samples that a selector such as {@code baton_retries_total{cause="node"}}
   * matches, whatever other labels they have.
   */
  public static double sum(String scrape, String selector) {
    List<String> parts = List.of(selector.split("[{,}]", -1));
    String name = parts.getFirst().strip();
    List<String> labels = parts.subList(1, parts.size());
    return scrape
        .lines()
        .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
        .filter(line -> labels.stream().allMatch(line::contains))
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }
}
