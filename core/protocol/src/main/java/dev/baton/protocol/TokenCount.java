package dev.baton.protocol;

import java.math.BigDecimal;
import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A number of tokens as vLLM's users write it: 8k is 8,000, and 8K is 8,192. */
public final class TokenCount {
  private static final Pattern FORM = Pattern.compile("(\\d{1,10}(?:\\.\\d{1,9})?)([kKmM]?)");

  private TokenCount() {}

  /** Empty for none, auto and -1. The complaint about a bad {@code text} starts with the name. */
  public static OptionalInt parse(String name, String text) {
    if (List.of("", "auto", "-1").contains(text.strip())) {
      return OptionalInt.empty();
    }
    Matcher parts = FORM.matcher(text.strip());
    if (parts.matches()) {
      BigDecimal count = new BigDecimal(parts.group(1)).multiply(unit(parts.group(2)));
      if (count.stripTrailingZeros().scale() <= 0
          && count.signum() > 0
          && count.longValue() <= Integer.MAX_VALUE) {
        return OptionalInt.of(count.intValue());
      }
    }
    throw new IllegalArgumentException(
        "%s must be a whole number of tokens, such as 4096, 8k (8000) or 8K (8192), not '%s'"
            .formatted(name, text));
  }

  private static BigDecimal unit(String suffix) {
    return BigDecimal.valueOf(
        switch (suffix) {
          case "k" -> 1_000;
          case "K" -> 1 << 10;
          case "m" -> 1_000_000;
          case "M" -> 1 << 20;
          default -> 1;
        });
  }
}
