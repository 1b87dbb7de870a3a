package dev.baton.transfer.direct;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What UCX says that a GET used.
 *
 * @param description such as {@code zero-copy cma/memory} or {@code software emulation tcp/lo}
 */
record Protocol(String description) {
  private static final Pattern INFO = Pattern.compile(" length \\d+ (.*?)(?: [\\d.]+ MB/s.*)?$");
  private static final Pattern LANE = Pattern.compile("(\\w+)/\\S+");

  static Protocol parse(String requestInfo) {
    Matcher info = INFO.matcher(requestInfo);
    return new Protocol(info.find() ? info.group(1) : requestInfo);
  }

  List<String> transports() {
    return LANE.matcher(description).results().map(lane -> lane.group(1)).distinct().toList();
  }

  /** UCX's tcp transport calls some of its own emulation zero-copy. */
  boolean isDirect() {
    List<String> transports = transports();
    return description.startsWith("zero-copy")
        && !transports.isEmpty()
        && !transports.contains("tcp");
  }
}
