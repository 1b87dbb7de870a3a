package dev.baton.cli.options;

import static java.util.stream.Collectors.toMap;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.IDefaultValueProvider;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Takes the value of a flag that was not given from its {@code BATON_} variable. */
public record Variables(Map<String, String> environment) implements IDefaultValueProvider {
  @Override
  public @Nullable String defaultValue(ArgSpec argument) {
    if (!(argument instanceof OptionSpec option) || option.usageHelp() || option.versionHelp()) {
      return null;
    }
    return isSet(option.longestName()) ? environment.get(of(option.longestName())) : null;
  }

  public static String of(String flag) {
    return "BATON_" + flag.substring(2).replace('-', '_').toUpperCase(Locale.ROOT);
  }

  public boolean isSet(String flag) {
    String value = environment.getOrDefault(of(flag), "");
    // Kubernetes sets BATON_PORT=tcp://... in every pod beside a Service named "baton".
    return !value.isEmpty() && !value.startsWith("tcp://");
  }

  /** By flag, the variables that stand in for those which these arguments lack. */
  public Map<String, String> inForce(CommandSpec command, List<String> arguments) {
    return command.options().stream()
        .map(OptionSpec::longestName)
        .filter(this::isSet)
        .filter(flag -> arguments.stream().noneMatch(word -> word.split("=", 2)[0].equals(flag)))
        .collect(toMap(flag -> flag, Variables::of));
  }
}
