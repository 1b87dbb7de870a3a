package dev.baton.cli.options;

import static java.util.stream.Collectors.joining;

import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** The {@code baton.*} properties that a service is started with. */
public final class Properties {
  private final Map<String, String> values = new TreeMap<>();

  private Properties() {}

  public static Properties none() {
    return new Properties();
  }

  /** One property for each flag of {@code options} that has a value and is no secret. */
  public static Properties of(Object options) {
    Properties properties = new Properties();
    for (OptionSpec option : CommandSpec.forAnnotatedObject(options).options()) {
      Object value = option.getValue();
      if (value != null && !Secret.isFlag(option.longestName())) {
        properties.with(option.longestName().substring(2), value);
      }
    }
    return properties;
  }

  /** Each entry of a list of them is a property of its own, and a repeated key makes a list. */
  public Properties with(String name, Object value) {
    if (value instanceof List<?> items && items.stream().allMatch(Map.Entry.class::isInstance)) {
      items.stream()
          .map(item -> (Map.Entry<?, ?>) item)
          .forEach(entry ->
              values.merge(
                  name + "." + entry.getKey(),
                  entry.getValue().toString(),
                  (one, more) -> one + "," + more));
      return this;
    }
    values.put(
        name,
        value instanceof Collection<?> items
            ? items.stream().map(String::valueOf).collect(joining(","))
            : value.toString());
    return this;
  }

  /** For those that have no value yet. */
  public Properties withDefaults(Map<String, String> defaults) {
    defaults.forEach(values::putIfAbsent);
    return this;
  }

  public Properties without(String name) {
    values.remove(name);
    return this;
  }

  public List<String> arguments() {
    return values.entrySet().stream()
        .map(entry -> "--baton." + entry.getKey() + "=" + entry.getValue())
        .toList();
  }
}
