package dev.baton.router.api;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.Origin;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.Transcript;
import dev.baton.router.dispatch.Dispatcher;
import dev.baton.router.dispatch.Lead;
import dev.baton.router.dispatch.Progress;
import dev.baton.router.pool.BatonPool;
import dev.baton.router.prompt.Job;
import dev.baton.router.timeline.ChoiceRecording;
import dev.baton.router.timeline.Recording;
import dev.baton.routing.placement.Site;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Signal;

/** Runs all the choices of one request, so that those of a prompt share its prefill. */
final class Choices {
  private final Job job;
  private final Dispatcher dispatcher;
  private final Origin origin;
  private final Recording recording;
  private final Vocabulary vocabulary;
  private final int n;
  private final int window;

  Choices(Job job, BatonPool pool, Recording recording) {
    this.recording = recording;
    this.job = job;
    this.dispatcher = pool.dispatcher();
    this.origin = new Origin(job.id(), job.request().priority(), pool.limits());
    this.vocabulary = pool.model().vocabulary();
    this.n = job.request().n();
    this.window = job.window();
  }

  /** Each choice's pieces in order, interleaved. A failure or a cancellation ends them all. */
  Flux<Piece> pieces() {
    return Flux.range(0, job.choices().size() / n)
        .flatMap(prompt -> choicesFrom(prompt * n), Math.max(1, window / n))
        .dematerialize();
  }

  private Flux<Signal<Piece>> choicesFrom(int first) {
    Lead lead = new Lead();
    Flux<Progress> leading = generate(first, null).doOnNext(lead::saw);
    Flux<Signal<Piece>> others =
        lead.site()
            .flatMapMany(site ->
                Flux.range(first + 1, n - 1)
                    .flatMap(
                        choice -> signals(transcribe(choice, follow(choice, site, lead.latest()))),
                        window - 1));
    return Flux.merge(signals(transcribe(first, leading).doOnComplete(lead::ended)), others);
  }

  /** Only the first choice scores the prompt, so one that makes no token needs no node. */
  private Flux<Progress> follow(int choice, Site site, Progress lead) {
    return job.choices().get(choice).maxTokens() == 0
        ? Flux.just(lead)
        : generate(choice, site).map(progress -> progress.withPromptOf(lead));
  }

  /** Not {@code Flux.using}, which drops the cancellation that frees the nodes after an error. */
  private Flux<Progress> generate(int choice, @Nullable Site site) {
    return Flux.defer(() -> {
      ChoiceRecording record = recording.choice(choice);
      return dispatcher
          .generate(job.choices().get(choice), origin, site, record)
          .doFinally(_ -> record.close());
    });
  }

  private Flux<Piece> transcribe(int choice, Flux<Progress> progress) {
    Transcript transcript = new Transcript(job, choice, vocabulary);
    return progress.map(transcript::accept).takeUntil(Piece::interrupts);
  }

  /** Failures are merged as values: two at once would become one error that names neither. */
  private static Flux<Signal<Piece>> signals(Flux<Piece> pieces) {
    return pieces.materialize().filter(signal -> !signal.isOnComplete());
  }
}
