package dev.baton.cli.options;

import dev.baton.bench.load.Limits;
import dev.baton.protocol.Millis;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** The flags that say how slow a request may be. */
public final class LimitOptions {
  @Option(
      names = "--ttft-limit",
      paramLabel = "MS",
      converter = Limit.class,
      description =
          "The limit on the time to first token, in milliseconds. Default: 5 times the unloaded time.")
  @Nullable Double ttftMillis;

  @Option(
      names = "--gap-limit",
      paramLabel = "MS",
      converter = Limit.class,
      description =
          "The limit on a request's own p99 gap between tokens, in milliseconds. Default: 3 times the unloaded gap.")
  @Nullable Double gapMillis;

  /** Asks for the defaults only if a flag was left out. */
  public Limits orElse(Supplier<Limits> defaults) {
    if (ttftMillis != null && gapMillis != null) {
      return new Limits(ttftMillis, gapMillis);
    }
    Limits others = defaults.get();
    return new Limits(
        Objects.requireNonNullElse(ttftMillis, others.ttftMillis()),
        Objects.requireNonNullElse(gapMillis, others.gapMillis()));
  }

  static final class Limit implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
      try {
        return Millis.parse("a limit", text);
      } catch (IllegalArgumentException e) {
        throw new CommandLine.TypeConversionException(e.getMessage());
      }
    }
  }
}
