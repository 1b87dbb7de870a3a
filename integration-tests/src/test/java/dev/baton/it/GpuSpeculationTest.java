package dev.baton.it;

import static dev.baton.it.Completion.prompt;
import static dev.baton.it.Completion.request;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.protocol.Drafts;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Wrong state in a drafter changes no answer, so the fate of its guesses is compared too. */
@Tag("gpu")
class GpuSpeculationTest {
  private static final Path FOLDERS = Installation.ROOT.resolve("testdata/drafters");
  private static final String MODEL = "--model=" + FOLDERS.resolve("model");

  private record Result(List<Integer> tokens, long drafted, long accepted) {}

  @Test
  void aHeadGuessesAfterAHandOffAsIfItsNodeHadComputedThePrompt() throws Exception {
    assumeTrue(Devices.best() != DeviceKind.CPU, "needs a GPU");
    Map<String, String> both =
        Map.of(
            "BATON_DEVICE", Devices.best().name().toLowerCase(Locale.ROOT),
            "BATON_SPECULATE", FOLDERS.resolve("eagle3").toString());
    try (NodeProcess prefill = new NodeProcess("prefill", both, MODEL);
        NodeProcess decode = new NodeProcess("decode", both, MODEL, "--checksums");
        Cluster split =
            Cluster.routerOver(List.of(prefill, decode), MODEL, "--disaggregate=always");
        Cluster whole = Cluster.routerOver(List.of(decode), MODEL)) {
      await()
          .atMost(Cluster.PATIENCE)
          .until(() ->
              split.links().stream()
                  .anyMatch(link -> link.required("state").asString().equals("open")));

      Result handedOff = answer(split, decode, "split");

      assertThat(decode.status().promptTokensComputed()).isZero();
      assertThat(split.links().getFirst().required("checksumFailures").asLong()).isZero();
      assertThat(handedOff.accepted()).isPositive();
      assertThat(handedOff).isEqualTo(answer(whole, decode, "whole"));
    }
  }

  private static Result answer(Cluster cluster, NodeProcess decode, String salt) {
    Map<String, Object> request = request(prompt(1, 150), 200);
    request.putAll(Map.of("temperature", 0, "cache_salt", salt));
    Drafts before = requireNonNull(decode.status().drafts());
    List<Integer> tokens = cluster.complete(request).join().tokens();
    Drafts after = requireNonNull(decode.status().drafts());
    return new Result(
        tokens, after.drafted() - before.drafted(), after.accepted() - before.accepted());
  }
}
