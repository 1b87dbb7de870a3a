package dev.baton.bench.relay;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** A router to measure. */
public record Entrant(String name, Launch launch) {
  /** How it is started in front of the workers. */
  @FunctionalInterface
  public interface Launch {
    List<String> command(int port, Workers workers);
  }

  private static final List<String> VLLM =
      List.of("vllm-router", "--vllm-pd-disaggregation", "--log-level=warning");
  private static final List<String> SGLANG =
      List.of("sglang-router", "launch", "--pd-disaggregation", "--log-level=warn");

  /**
   * The published routers that are on the PATH. To follow prefixes, vllm-router first has a worker
   * tokenize each prompt, so it also runs with a policy that spares it that call.
   */
  static List<Entrant> peers() {
    List<Entrant> peers = new ArrayList<>();
    if (isOnPath(VLLM.getFirst())) {
      peers.add(peer("vllm-router", VLLM, "cache_aware"));
      peers.add(peer("vllm-router, round robin", VLLM, "round_robin"));
    }
    if (isOnPath(SGLANG.getFirst())) {
      peers.add(peer("sglang-router", SGLANG, "cache_aware"));
    }
    return peers;
  }

  private static Entrant peer(String name, List<String> start, String prefillPolicy) {
    return new Entrant(
        name,
        (port, workers) -> {
          List<String> command = new ArrayList<>(start);
          command.addAll(
              List.of(
                  "--policy=round_robin",
                  "--prefill-policy=" + prefillPolicy,
                  "--host=127.0.0.1",
                  "--port=" + port,
                  "--prometheus-host=127.0.0.1",
                  "--prometheus-port=" + RunningRouter.freePort(),
                  "--worker-startup-check-interval=1"));
          workers
              .prefillUrls()
              .forEach(url -> command.addAll(List.of("--prefill", url.toString())));
          workers.decodeUrls().forEach(url -> command.addAll(List.of("--decode", url.toString())));
          return command;
        });
  }

  private static boolean isOnPath(String program) {
    return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1))
        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program)));
  }
}
