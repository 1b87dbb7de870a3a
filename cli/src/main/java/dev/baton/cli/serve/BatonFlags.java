package dev.baton.cli.serve;

import static java.util.stream.Collectors.joining;

import dev.baton.cli.options.Values;
import dev.baton.engine.stage.Split;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import picocli.CommandLine;
import picocli.CommandLine.MissingParameterException;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** The flags that {@code serve} really has, and the values that they take. */
final class BatonFlags {
  /** Picocli stops at the first bad value, so each flag is tried alone on this one. */
  private final CommandLine trial = Values.register(new CommandLine(new ServeCommand()));

  BatonFlags() {
    trial.getCommandSpec().preprocessor((_, _, _, _) -> false);
  }

  Set<String> names() {
    return trial.getCommandSpec().optionsMap().keySet();
  }

  /** Throws, saying what is wrong with the values. */
  void check(String flag, List<String> values) {
    if (values.size() > 1 && !Translation.LISTS.contains(flag)) {
      throw new IllegalArgumentException("it takes one value");
    }
    try {
      trial.parseArgs(words(flag, values).toArray(String[]::new));
    } catch (MissingParameterException e) {
      throw new IllegalArgumentException("it needs a value");
    } catch (UnmatchedArgumentException e) {
      throw new IllegalArgumentException("it is not allowed here");
    } catch (ParameterException e) {
      throw new IllegalArgumentException(
          String.valueOf(e.getMessage()).replaceFirst("^Invalid value for option .*?: ", ""));
    }
  }

  static List<String> words(String flag, List<String> values) {
    return values.isEmpty()
        ? List.of(flag)
        : values.stream().map(value -> flag + "=" + value).toList();
  }

  /** The values of a flag of vLLM's, in the form that Baton's flag takes. */
  static List<String> convert(Setting setting) {
    return switch (setting.name()) {
      case "--pipeline-parallel-size" -> List.of(firstDevices(setting.value()));
      case "--chat-template" ->
          isTemplate(setting.value()) ? List.of(saved(setting.value())) : setting.values();
      case "--allowed-origins" -> List.of(String.join(",", setting.values()));
      default -> setting.values();
    };
  }

  private static String firstDevices(String count) {
    if (!count.matches("[1-9]\\d?") || Integer.parseInt(count) > Split.MAX_STAGES) {
      throw new IllegalArgumentException("it must be from 1 to " + Split.MAX_STAGES);
    }
    return IntStream.range(0, Integer.parseInt(count))
        .mapToObj(String::valueOf)
        .collect(joining(","));
  }

  private static boolean isTemplate(String value) {
    return value.contains("{{") || value.contains("{%");
  }

  /** A router that is restarted reads the file again. */
  private static String saved(String template) {
    try {
      Path file = Files.writeString(Files.createTempFile("chat-template", ".jinja"), template);
      file.toFile().deleteOnExit();
      return file.toString();
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "it cannot be saved in %s. Put the template in a file, and name that"
              .formatted(System.getProperty("java.io.tmpdir")));
    }
  }
}
