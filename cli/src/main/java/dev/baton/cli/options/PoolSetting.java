package dev.baton.cli.options;

import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code NAME.SETTING=VALUE}. Spring would pass over a setting that it does not know. */
public final class PoolSetting implements ITypeConverter<Map.Entry<String, String>> {
  private static final Pattern NAME = Pattern.compile("[a-z0-9]+(-[a-z0-9]+)*");
  private static final List<String> SETTINGS =
      List.of(
          "kind",
          "model",
          "revision",
          "load-format",
          "generation-config",
          "chat-template",
          "max-model-len",
          "served-model-name",
          "disaggregate",
          "node-url",
          "prefill-url",
          "decode-url",
          "pod-selector",
          "bootstrap-port",
          "max-num-seqs",
          "ttft-limit",
          "gap-limit");

  private static final Pattern VARIABLE =
      Pattern.compile(
          "baton-pools-([a-z0-9]+(?:-[a-z0-9]+)*?)-(%s)".formatted(String.join("|", SETTINGS)));

  @Override
  public Map.Entry<String, String> convert(String text) {
    String[] parts = text.split("=", 2);
    int dot = parts[0].lastIndexOf('.');
    if (parts.length < 2 || dot < 0) {
      throw new TypeConversionException(
          "'%s' must look like NAME.SETTING=VALUE".formatted(parts[0]));
    }
    return of(parts[0].substring(0, dot), parts[0].substring(dot + 1), parts[1]);
  }

  /**
   * The settings that variables give to pools with hyphens, by their property's name. Spring would
   * not see the pool in {@code BATON_POOLS_SMALL_QWEN_MODEL}.
   */
  public static Map<String, String> inVariables(Map<String, String> environment) {
    Map<String, String> properties = new HashMap<>();
    environment.forEach((variable, value) -> {
      Matcher parts = VARIABLE.matcher(variable.toLowerCase(Locale.ROOT).replace('_', '-'));
      if (parts.matches() && parts.group(1).contains("-") && !value.isEmpty()) {
        properties.put("pools." + parts.group(1) + "." + parts.group(2), value);
      }
    });
    return properties;
  }

  /** No complaint quotes the value, which may be a key. */
  private static Map.Entry<String, String> of(String pool, String setting, String value) {
    if (!NAME.matcher(pool).matches()) {
      throw new TypeConversionException(
          "a pool's name must be lower-case letters, digits and hyphens, not '%s'".formatted(pool));
    }
    if (!SETTINGS.contains(setting)) {
      throw new TypeConversionException(
          "the pool %s has no setting '%s'. There are %s; a pool's key goes in BATON_POOLS_NAME_WORKER_API_KEY"
              .formatted(pool, setting, String.join(", ", SETTINGS)));
    }
    return Map.entry(pool + "." + setting, value);
  }
}
