package dev.baton.cli.options;

import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Takes the value of a flag that was not given from its {@code BATON_} variable. */
public record Variables(Map<String, String> environment) implements IDefaultValueProvider {
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    String name = option.longestName().substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
    String value = environment.getOrDefault("BATON_" + name, "");
    // Kubernetes sets BATON_PORT=tcp://... in every pod beside a Service named "baton".
    return value.isEmpty() || value.startsWith("tcp://") ? null : value;
  }
}
