package dev.baton.transfer.direct;

import java.util.List;
import java.util.regex.Pattern;

/**
 * What UCX says that a GET used.
 *
 * @param description such as {@code zero-copy cma/memory} or {@code software emulation tcp/lo}
 */
public record Protocol(String description) {
  private static final Pattern LANE = Pattern.compile("(\\w+)/\\S+");

  public List<String> transports() {
    return LANE.matcher(description).results().map(lane -> lane.group(1)).distinct().toList();
  }

  /** UCX's tcp transport calls some of its own emulation zero-copy. */
  public boolean isDirect() {
    List<String> transports = transports();
    return description.startsWith("zero-copy")
        && !transports.isEmpty()
        && !transports.contains("tcp");
  }
}
