package dev.baton.cli.serve;

import java.util.List;

/**
 * A flag, a variable or an entry of a config file.
 *
 * @param typed what the user called it
 * @param name vLLM's long name with hyphens, and then the dotted path into its JSON, if any
 */
record Setting(String typed, String name, List<String> values) {
  private static final int MAX_SHOWN = 40;

  String value() {
    return String.join(" ", values);
  }

  boolean isVariable() {
    return !name.startsWith("-");
  }

  static boolean mayBeSecret(String name) {
    return name.matches("(?i).*(key|token|secret|password)s?\\b.*");
  }

  /** With its value, unless that is long or might be a secret. */
  String shown() {
    boolean hidden =
        value().length() > MAX_SHOWN || !value().matches("\\p{Print}+") || mayBeSecret(name);
    return hidden ? typed : typed + (isVariable() ? "=" : " ") + value();
  }
}
