package dev.baton.router;

import static dev.baton.router.Scripts.breaksAfter;
import static dev.baton.router.Scripts.failure;
import static dev.baton.router.Scripts.pausesAfter;
import static dev.baton.router.Scripts.resumes;
import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.baton.protocol.Failure;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.metrics.Samples;
import java.io.IOException;
import java.net.Socket;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class MetricsTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  private String before;

  @BeforeEach
  void remember() {
    before = scrape();
  }

  @Test
  void eachOfBatonsSeriesHasAPoolAndAModelAndNoneHasANameThatAClientMadeUp() {
    rig.complete(",'model':'made-up'").error(404, "model");

    assertThat(growth("baton_requests_total{status=\"404\"}")).isEqualTo(1);
    assertThat(scrape()).doesNotContain("made-up").contains("jvm_memory_used_bytes{");
    assertThat(scrape().lines().filter(line -> line.startsWith("baton_")))
        .allMatch(line -> line.matches(".*[{,]model=\".*,pool=\".*"));
  }

  @Test
  void aChoiceThatFailsOverIsOneOfVllmsRequestsWhoseTimesAddUp() {
    int[] answer = rig.spell("abcde");
    rig.script(breaksAfter(2, answer, failure(Failure.NODE)), resumes(answer));

    rig.complete(",'max_tokens':9,'n':2");

    assertThat(growth("vllm:request_success_total{model_name=\"test/tiny\"}")).isEqualTo(2);
    assertThat(growth("vllm:time_to_first_token_seconds_count")).isEqualTo(2);
    assertThat(growth("vllm:inter_token_latency_seconds_count")).isEqualTo(2 * 5);
    assertThat(growth("vllm:request_prompt_tokens_sum")).isEqualTo(2 * 3);
    assertThat(growth("vllm:request_generation_tokens_sum")).isEqualTo(2 * 6);
    assertThat(growth("vllm:request_params_max_tokens_sum")).isEqualTo(2 * 9);
    assertThat(growth("vllm:request_max_num_generation_tokens_sum")).isEqualTo(6);
    assertThat(growth("vllm:request_params_n_sum")).isEqualTo(2);
    double decoding = seconds("request_decode_time");
    assertThat(decoding).isPositive().isCloseTo(seconds("inter_token_latency"), within(1e-6));
    assertThat(seconds("request_time_per_output_token")).isCloseTo(decoding / 5, within(1e-6));
    assertThat(seconds("e2e_request_latency"))
        .isCloseTo(seconds("time_to_first_token") + decoding, within(1e-6))
        .isGreaterThan(seconds("request_queue_time") + seconds("request_inference_time"));
    assertThat(seconds("request_inference_time"))
        .isCloseTo(seconds("request_prefill_time") + decoding, within(1e-6));
  }

  @Test
  void vllmsFinishReasonsTellAStopStringFromAClientThatLeft() throws IOException {
    int[] answer = rig.spell("abcde");
    rig.script(says(answer));
    rig.complete("");
    rig.complete(",'max_tokens':2");
    rig.script(pausesAfter(3, answer, Mono.never()));
    rig.complete(",'stop':'b'");
    double tokens = rig.metric("baton_generated_tokens_total");
    try (Socket _ = rig.open("")) {
      await().until(() -> rig.metric("baton_generated_tokens_total") == tokens + 3);
    }
    rig.script(breaksAfter(1, answer, Flux.just(new GenerationEvent.Failed(Failure.INVALID, "x"))));
    rig.complete("");

    assertThat(List.of("stop", "length", "abort", "error"))
        .map(reason -> growth("vllm:request_success_total{finished_reason=\"" + reason + "\"}"))
        .containsExactly(2.0, 1.0, 1.0, 1.0);
  }

  @Test
  void aRouterLeavesTheEnginesSeriesToItsNodesButForItsOwnQueue() {
    assertThat(before)
        .contains("vllm:num_requests_waiting{engine=\"0\",model_name=\"test/tiny\"} 0.0")
        .doesNotContain("vllm:num_requests_running", "vllm:generation_tokens_total");
  }

  @ParameterizedTest
  @ValueSource(strings = {"baton_inter_token_seconds", "vllm:inter_token_latency_seconds"})
  void bucketsResolveGapsOfTwoToTwentyMilliseconds(String histogram) {
    List<Double> bounds =
        Pattern.compile(histogram + "_bucket\\{.*le=\"([0-9.]+)\"")
            .matcher(before)
            .results()
            .map(bound -> Double.valueOf(bound.group(1)))
            .distinct()
            .filter(bound -> bound >= 0.002 && bound <= 0.02)
            .toList();

    assertThat(bounds).startsWith(0.002).endsWith(0.02).contains(0.0025, 0.005, 0.01);
    for (int i = 1; i < bounds.size(); i++) {
      assertThat(bounds.get(i) / bounds.get(i - 1)).isLessThan(1.26);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/actuator", "/actuator/health", "/prometheus", "/health/readiness"})
  void actuatorHasNoRouteOfItsOwn(String path) {
    assertThat(rig.get(path).status()).isEqualTo(404);
  }

  private double seconds(String histogram) {
    return growth("vllm:" + histogram + "_seconds_sum");
  }

  /** Since the test began, once its requests have ended. */
  private double growth(String selector) {
    String now =
        await()
            .until(MetricsTest::scrape, text -> Samples.sum(text, "baton_requests_in_flight") == 0);
    return Samples.sum(now, selector) - Samples.sum(before, selector);
  }

  private static String scrape() {
    return rig.get("/metrics").http().body();
  }
}
