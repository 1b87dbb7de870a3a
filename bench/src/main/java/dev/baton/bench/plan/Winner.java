package dev.baton.bench.plan;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.baton.bench.load.Goodput;

/** The layout of its kind with the most goodput. If that is 0, none of them passed. */
public record Winner(Layout layout, Goodput goodput) {
  public double rate() {
    return goodput.rate();
  }

  @JsonProperty
  public double ratePerNode() {
    return rate() / layout.nodes();
  }
}
