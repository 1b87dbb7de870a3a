package dev.baton.cli.options;

import dev.baton.model.LoadFormat;
import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import java.util.Map;
import picocli.CommandLine.Option;

/** Which model. */
public final class ModelOptions {
  @Option(
      names = "--model",
      paramLabel = "ID|DIR",
      description = "A Hugging Face id or folder. Default: ${DEFAULT-VALUE}.")
  public String model = Hub.DEFAULT_MODEL;

  @Option(
      names = "--revision",
      paramLabel = "REV",
      description = "A branch, tag or commit on the hub. Default: ${DEFAULT-VALUE}.")
  public String revision = "main";

  @Option(
      names = "--load-format",
      paramLabel = "auto|safetensors|dummy",
      description =
          "dummy draws random weights and fetches none, to time a model's shape. Give a router the same as its nodes. Default: auto.")
  public LoadFormat loadFormat = LoadFormat.AUTO;

  /** Where the hub's settings are read from. */
  public Map<String, String> environment = System.getenv();

  /** Downloads what is missing, showing progress, and checks that Baton supports the model. */
  public ModelFolder fetch() {
    return fetch(Hub.Files.ofModel(loadFormat));
  }

  public Hub hub() {
    return Hub.fromEnvironment(environment);
  }

  public ModelFolder fetch(Hub.Files files) {
    return ModelFolder.open(
        hub().resolve(model, revision, files, new DownloadProgress()), loadFormat);
  }
}
