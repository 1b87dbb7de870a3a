package dev.baton.cli.options;

import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A setting that reaches its service as a variable: any user of a host can read a command line. */
public enum Secret {
  API_KEY,
  API_KEYS,
  OPERATOR_TOKEN,
  CLUSTER_TOKEN,
  WORKER_API_KEY;

  public String variable() {
    return "BATON_" + name();
  }

  /** The variable with this value, or nothing if the flag was left out. */
  public Map<String, String> with(@Nullable String value) {
    if (value == null) {
      return Map.of();
    }
    if (value.isBlank()) {
      throw new IllegalArgumentException(flag() + " is empty; leave it out to do without one");
    }
    if (!value.strip().matches("\\p{Graph}+")) {
      throw new IllegalArgumentException(flag() + " must be printable ASCII without spaces");
    }
    return Map.of(variable(), value);
  }

  static boolean isFlag(String flag) {
    return Stream.of(values()).anyMatch(secret -> secret.flag().equals(flag));
  }

  private String flag() {
    return "--" + name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
