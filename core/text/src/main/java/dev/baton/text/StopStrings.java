package dev.baton.text;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a text before or after the stop string that is complete first, however the text is split. Of
 * two that end together, the longer counts.
 */
final class StopStrings {
  private final List<String> stops;
  private final boolean keepsStop;

  /** The end of the text so far, which may yet become a stop string. */
  private String held = "";

  private @Nullable String match;

  StopStrings(List<String> stops, boolean keepsStop) {
    this.keepsStop = keepsStop;
    this.stops = stops.stream().filter(stop -> !stop.isEmpty()).toList();
  }

  /** The text that is now known to come before any stop string. */
  String accept(String piece) {
    if (match != null) {
      return "";
    }
    String text = held + piece;
    int cut = firstStop(text);
    if (match == null) {
      cut = firstPossibleStop(text);
    }
    held = match != null ? "" : text.substring(cut);
    return text.substring(0, cut);
  }

  /** As {@link #accept}, but a stop string that ends in this piece does not count. */
  String pass(String piece) {
    String text = held + piece;
    int cut = firstPossibleStop(text);
    held = text.substring(cut);
    return text.substring(0, cut);
  }

  /** The stop string that has cut the text. */
  @Nullable String match() {
    return match;
  }

  /** Gives up a near miss at the end of the text. */
  String finish() {
    String rest = held;
    held = "";
    return rest;
  }

  /** Sets the match, if there is one, and returns where it cuts the text. */
  private int firstStop(String text) {
    int start = -1;
    int end = Integer.MAX_VALUE;
    for (String stop : stops) {
      int at = text.indexOf(stop, held.length() - stop.length() + 1); // it ends in the new piece
      int until = at + stop.length();
      if (at >= 0 && (until < end || (until == end && at < start))) {
        start = at;
        end = until;
        match = stop;
      }
    }
    return keepsStop ? end : start;
  }

  private int firstPossibleStop(String text) {
    for (int at = 0; at < text.length(); at++) {
      for (String stop : stops) {
        if (stop.regionMatches(0, text, at, text.length() - at)) {
          return at;
        }
      }
    }
    return text.length();
  }
}
