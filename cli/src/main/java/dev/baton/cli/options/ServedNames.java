package dev.baton.cli.options;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** What clients call the model. */
public final class ServedNames {
  @Option(
      names = "--served-model-name",
      arity = "1..*",
      split = ",",
      paramLabel = "NAME",
      description =
          "The model's names in the API. Answers and metrics carry the first. Default: the value of --model.")
  public List<String> servedModelName = new ArrayList<>();

  /** There is one at least. */
  public List<String> or(String model) {
    List<String> given = servedModelName.stream().filter(name -> !name.isBlank()).toList();
    return given.isEmpty() ? List.of(model) : given;
  }
}
