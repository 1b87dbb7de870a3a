package dev.baton.cli.options;

import dev.baton.protocol.TokenCount;
import java.math.BigDecimal;
import java.net.URI;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads the values of flags, and says in plain words what a bad one should be. */
public final class Values {
  private Values() {}

  public static CommandLine register(CommandLine command) {
    ITypeConverter<Integer> integer = as("a whole number", Integer::valueOf);
    ITypeConverter<Long> wide = as("a whole number", Long::valueOf);
    ITypeConverter<Double> decimal =
        as("a number, such as 0.5", text -> new BigDecimal(text).doubleValue());
    return command
        .registerConverter(Integer.class, integer)
        .registerConverter(int.class, integer)
        .registerConverter(Long.class, wide)
        .registerConverter(long.class, wide)
        .registerConverter(Double.class, decimal)
        .registerConverter(double.class, decimal)
        .registerConverter(URI.class, as("a URL, such as http://host:8000", URI::create))
        .registerConverter(Pattern.class, as("a regular expression", Pattern::compile))
        .setCaseInsensitiveEnumValuesAllowed(true)
        .setExpandAtFiles(false);
  }

  private static <T> ITypeConverter<T> as(String kind, Function<String, T> parse) {
    return text -> {
      try {
        return parse.apply(text.strip());
      } catch (IllegalArgumentException e) {
        String fault = text.matches("\\d+") ? "too large" : "not " + kind;
        throw new TypeConversionException("'%s' is %s".formatted(text, fault));
      }
    };
  }

  /** Digits, or for auto the empty text, which also hides the flag's variable from a service. */
  static final class Tokens implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      try {
        OptionalInt count = TokenCount.parse("it", text.replace("_", ""));
        return count.isPresent() ? String.valueOf(count.getAsInt()) : "";
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    }
  }

  /** The forms that Spring reads in a service, which checks the range. */
  static final class Time implements ITypeConverter<String> {
    @Override
    public String convert(String text) {
      if (!text.strip().matches("(?i)[+-]?(\\d{1,12}(ns|us|ms|s|m|h|d)?|P[\\dTDHMS.]+)")) {
        throw new TypeConversionException(
            "'%s' is not a whole number and its unit, such as 500ms, 30s or 5m".formatted(text));
      }
      return text.strip();
    }
  }
}
