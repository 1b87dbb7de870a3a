package dev.baton.bench.plot;

import java.util.Locale;
import java.util.stream.Stream;

/** Puts any text into SVG or HTML as text. */
public final class Markup {
  private Markup() {}

  /** XML has no way to write most control characters, so all become spaces. */
  public static String escape(String text) {
    return text.replace("&", "&amp;")
        .replace("<", "&lt;")
        .replace(">", "&gt;")
        .replace("\"", "&quot;")
        .replace("'", "&#39;")
        .replaceAll("[\\p{Cc}\\p{Cs}\\uFFFE\\uFFFF]", " ");
  }

  /** Formats markup in which doubles have one decimal and strings are text. */
  public static String format(String markup, Object... values) {
    return markup.formatted(
        Stream.of(values)
            .map(value ->
                value instanceof Double number
                    ? String.format(Locale.ROOT, "%.1f", number)
                    : escape(value.toString()))
            .toArray());
  }
}
