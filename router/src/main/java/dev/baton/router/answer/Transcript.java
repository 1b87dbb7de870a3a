package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.router.dispatch.Progress;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.OutputPipeline;
import java.util.List;

/** Passes one choice's tokens through the output pipeline, whichever attempt made them. */
public final class Transcript {
  private final Vocabulary vocabulary;
  private final OutputPipeline pipeline;
  private final Job job;
  private final int choice;
  private boolean opened;
  private int characters;

  public Transcript(Job job, int choice, Vocabulary vocabulary) {
    ApiRequest request = job.request();
    this.job = job;
    this.choice = choice;
    this.vocabulary = vocabulary;
    this.pipeline =
        new OutputPipeline(
            vocabulary, request.stopping().strings(), request.endpoint() == Endpoint.COMPLETIONS, job.choices().get(choice).sampling().adjustments().minTokens());
  }

  public Piece accept(Progress progress) {
    GenerationEvent.Token token = progress.token();
    // Like a stop string, a stop token is counted but not shown.
    String text = token.finish() == FinishReason.STOP ? "" : pipeline.accept(token.id());
    if (token.finish() != null && !pipeline.stopped()) {
      text += pipeline.finish();
    }
    List<Piece.Entry> entries = List.of(new Piece.Entry(token.id(), token.logprobs(), characters));
    characters += charactersBegunBy(token.id());
    boolean opens = !opened;
    opened = true;
    FinishReason finish = pipeline.stopped() ? FinishReason.STOP : token.finish();
    return new Piece(progress, choice, opens, entries, text, usage(progress, opens), finish);
  }

  /** A prompt counts once, with the first piece of its first choice. */
  private Usage usage(Progress progress, boolean opens) {
    return opens && job.leads(choice)
        ? new Usage(job.choices().get(choice).tokens().length, progress.cachedTokens(), 1)
        : new Usage(0, 0, 1);
  }

  private int charactersBegunBy(int id) {
    if (vocabulary.isSpecial(id)) {
      return 0;
    }
    int count = 0;
    for (byte b : vocabulary.bytes(id)) {
      boolean continuation = (b & 0xC0) == 0x80;
      count += continuation ? 0 : 1;
    }
    return count;
  }
}
