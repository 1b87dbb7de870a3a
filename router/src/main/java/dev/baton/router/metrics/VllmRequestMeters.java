package dev.baton.router.metrics;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.baton.protocol.FinishReason;
import dev.baton.router.timeline.ChoiceSummary;
import dev.baton.router.timeline.Tally;
import dev.baton.router.timeline.Timeline;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.DistributionSummary;
import io.micrometer.core.instrument.Timer;
import java.util.List;
import java.util.Objects;

/**
 * vLLM's series about requests. Only a router sees a request whole, through its queue, hand-off and
 * failovers. As in vLLM, each choice counts as a request.
 */
final class VllmRequestMeters implements Tally {
  private final Instruments meters;
  private final Timer firstToken;
  private final Timer tokenGap;
  private final Timer perToken;
  private final Timer whole;
  private final Timer queue;
  private final Timer inference;
  private final Timer prefill;
  private final Timer decode;
  private final DistributionSummary promptTokens;
  private final DistributionSummary generatedTokens;
  private final DistributionSummary maxTokens;
  private final DistributionSummary longestChoice;
  private final DistributionSummary choiceCount;

  VllmRequestMeters(Instruments meters) {
    this.meters = meters;
    firstToken =
        meters.timer(
            "vllm:time_to_first_token", "From arrival to first token", Buckets.VLLM_FIRST_TOKEN);
    tokenGap = meters.timer("vllm:inter_token_latency", "Between two tokens", Buckets.VLLM_GAP);
    perToken =
        meters.timer("vllm:request_time_per_output_token", "A choice's mean gap", Buckets.VLLM_GAP);
    whole = timer("vllm:e2e_request_latency", "From arrival to the end");
    queue = timer("vllm:request_queue_time", "In the router's and the nodes' queues");
    inference = timer("vllm:request_inference_time", "From the first batch to the last token");
    prefill = timer("vllm:request_prefill_time", "From the first batch to the first token");
    decode = timer("vllm:request_decode_time", "From the first token to the last");
    promptTokens = tokens("vllm:request_prompt_tokens", "A prompt's length");
    generatedTokens = tokens("vllm:request_generation_tokens", "A choice's length");
    maxTokens = tokens("vllm:request_params_max_tokens", "The length that a choice was allowed");
    longestChoice = tokens("vllm:request_max_num_generation_tokens", "A request's longest choice");
    choiceCount =
        meters.histogram("vllm:request_params_n", "A request's choices", Buckets.VLLM_CHOICES);
    List.of("stop", "length", "abort", "error").forEach(this::finished);
  }

  @Override
  public void firstTokenOfChoice(long nanos) {
    firstToken.record(nanos, NANOSECONDS);
  }

  @Override
  public void tokenGap(long nanos) {
    tokenGap.record(nanos, NANOSECONDS);
  }

  @Override
  public void ended(Timeline request, List<ChoiceSummary> choices) {
    for (ChoiceSummary choice : choices) {
      record(choice);
      finished(reason(choice, request)).increment();
    }
    if (!choices.isEmpty()) {
      choiceCount.record(choices.size());
      longestChoice.record(choices.stream().mapToInt(ChoiceSummary::tokens).max().orElseThrow());
    }
  }

  private void record(ChoiceSummary choice) {
    long decoding = choice.lastTokenNanos() - choice.firstTokenNanos();
    whole.record(choice.lastTokenNanos(), NANOSECONDS);
    queue.record(choice.startedNanos() - choice.queuedNanos(), NANOSECONDS);
    inference.record(choice.lastTokenNanos() - choice.startedNanos(), NANOSECONDS);
    prefill.record(choice.firstTokenNanos() - choice.startedNanos(), NANOSECONDS);
    decode.record(decoding, NANOSECONDS);
    perToken.record(decoding / Math.max(1, choice.tokens() - 1), NANOSECONDS);
    promptTokens.record(choice.promptTokens());
    generatedTokens.record(choice.tokens());
    maxTokens.record(choice.maxTokens());
  }

  /** One that its node did not finish has met a stop string, or has ended with its request. */
  private static String reason(ChoiceSummary choice, Timeline request) {
    FinishReason finish = choice.finish();
    if (finish != null) {
      return OutcomeCounters.label(finish);
    }
    return switch (Objects.requireNonNull(request.status())) {
      case 200 -> "stop";
      case 499 -> "abort";
      default -> "error";
    };
  }

  private Counter finished(String reason) {
    return meters.counter(
        "vllm:request_success", "Choices that have ended", "finished_reason", reason);
  }

  private Timer timer(String name, String help) {
    return meters.timer(name, help, Buckets.VLLM_REQUEST);
  }

  private DistributionSummary tokens(String name, String help) {
    return meters.histogram(name, help, Buckets.VLLM_TOKENS);
  }
}
