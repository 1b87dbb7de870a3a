package dev.baton.cli.options;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads {@code NAME.SETTING=VALUE}. Spring would pass over a setting that it does not know. */
final class PoolSetting implements ITypeConverter<Map.Entry<String, String>> {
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

  /** No complaint quotes the value, which may be a key. */
  static Map.Entry<String, String> of(String pool, String setting, String value) {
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
