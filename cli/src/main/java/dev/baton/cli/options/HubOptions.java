package dev.baton.cli.options;

import java.util.HashMap;
import java.util.Map;
import picocli.CommandLine.Option;

/** vLLM's flags for two of the hub's variables. */
public final class HubOptions {
  @Option(
      names = "--hf-token",
      arity = "0..1",
      paramLabel = "TOKEN",
      description = "For gated and private models. Default: HF_TOKEN, or the token file.")
  String token = "";

  @Option(
      names = "--download-dir",
      paramLabel = "DIR",
      description = "The cache of models. Default: HF_HUB_CACHE, or the usual one.")
  String cache = "";

  /** This process's variables, with the flags in their place. */
  public Map<String, String> environment() {
    Map<String, String> environment = new HashMap<>(System.getenv());
    if (!token.isBlank() && !token.equalsIgnoreCase("true")) {
      environment.put("HF_TOKEN", token);
    }
    if (!cache.isBlank()) {
      environment.put("HF_HUB_CACHE", cache);
    }
    return environment;
  }
}
