package dev.baton.router;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Failure;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import dev.baton.router.FakeNode.Script;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Ways for a fake decode node to answer. */
final class Scripts {
  static final int CACHED_TOKENS = 1;

  private Scripts() {}

  /** Makes {@code answer} and then its last token for ever, from wherever the order resumes. */
  static Script says(int... answer) {
    return order -> continuing(order, answer, 0);
  }

  /** As {@link #says}, after however much of the answer the order holds. */
  static Script resumes(int[] answer) {
    return order ->
        continuing(
            order, answer, order.generation().tokens().length - order.generation().promptLength());
  }

  /** Sends the first {@code tokens} of the answer, and the rest once {@code go} has completed. */
  static Script pausesAfter(int tokens, int[] answer, Mono<Void> go) {
    return order -> {
      Flux<GenerationEvent> events = continuing(order, answer, 0);
      return events.take(1 + tokens).concatWith(go.thenMany(events.skip(1 + tokens)));
    };
  }

  /** Sends the first {@code tokens} of the answer, and then whatever {@code ending} does. */
  static Script breaksAfter(int tokens, int[] answer, Flux<GenerationEvent> ending) {
    return order -> continuing(order, answer, 0).take(1 + tokens).concatWith(ending);
  }

  /** Reports before the first token a transfer that began long ago. */
  static Script transfers(long bytes, Script script) {
    return order -> {
      Flux<GenerationEvent> events = script.apply(order);
      return events
          .take(1)
          .concatWithValues(
              new GenerationEvent.Transferred(bytes, Duration.ofMinutes(5).toNanos(), 0))
          .concatWith(events.skip(1));
    };
  }

  static Flux<GenerationEvent> failure(Failure cause) {
    return Flux.just(new GenerationEvent.Failed(cause, "scripted " + cause));
  }

  private static Flux<GenerationEvent> continuing(DecodeOrder order, int[] answer, int done) {
    Generation generation = order.generation();
    return Flux.range(0, generation.maxTokens())
        .map(i -> token(generation, i, answer[Math.min(done + i, answer.length - 1)]))
        .takeUntil(token -> token.finish() != null)
        .cast(GenerationEvent.class)
        .startWith(scores(generation))
        .startWith(new GenerationEvent.Started(CACHED_TOKENS));
  }

  /** A prompt token's log-probability is minus its id, and its rank is its id. */
  private static List<GenerationEvent> scores(Generation generation) {
    List<GenerationEvent> events = new ArrayList<>();
    if (generation.promptLogprobs() == null) {
      return events;
    }
    int[] prompt = generation.tokens();
    int from = 1;
    do {
      int to = Math.min(from + GenerationEvent.PromptLogprobs.MAX_ENTRIES, prompt.length);
      List<Logprobs> entries =
          Arrays.stream(prompt, from, to).mapToObj(id -> new Logprobs(-id, List.of(), id)).toList();
      boolean last = to == prompt.length && generation.maxTokens() == 0;
      events.add(
          new GenerationEvent.PromptLogprobs(from, entries, last ? FinishReason.LENGTH : null));
      from = to;
    } while (from < prompt.length);
    return events;
  }

  private static GenerationEvent.Token token(Generation generation, int index, int id) {
    FinishReason finish = index + 1 == generation.maxTokens() ? FinishReason.LENGTH : null;
    if (IntStream.of(generation.stopTokens()).anyMatch(stop -> stop == id)) {
      finish = FinishReason.STOP;
    }
    return new GenerationEvent.Token(
        generation.tokens().length + index, id, logprobs(generation.topLogprobs(), id), finish);
  }

  /** The chosen token is the likeliest, and the ids that follow it are impossible. */
  private static Logprobs logprobs(Integer count, int id) {
    if (count == null) {
      return null;
    }
    List<Logprobs.Alternative> top =
        IntStream.range(0, count)
            .mapToObj(
                i -> new Logprobs.Alternative(id + i, i == 0 ? -0.5f : Float.NEGATIVE_INFINITY))
            .toList();
    return new Logprobs(-0.5f, top);
  }
}
