package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.Logprobs;
import dev.baton.router.dispatch.Progress;
import dev.baton.router.prompt.Echo;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.text.Characters;
import dev.baton.text.OutputPipeline;
import dev.baton.text.reply.Delta;
import dev.baton.text.reply.ReplyReader;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Passes one choice's tokens through the output pipeline, whichever attempt made them. */
public final class Transcript {
  private final Job job;
  private final int choice;
  private final Generation generation;
  private final Vocabulary vocabulary;
  private final OutputPipeline pipeline;
  private final ReplyReader reader;
  private boolean opened;
  private int characters;

  public Transcript(Job job, int choice, Vocabulary vocabulary) {
    this.job = job;
    this.choice = choice;
    this.generation = job.choices().get(choice);
    this.vocabulary = vocabulary;
    this.reader = new ReplyReader(job.reply());
    ApiRequest request = job.request();
    this.pipeline =
        new OutputPipeline(
            vocabulary,
            new OutputPipeline.Options(
                request.stopping().strings(),
                generation.sampling().adjustments().minTokens(),
                request.continues(),
                request.stopping().keepsStop(),
                request.output().skipsSpecialTokens()));
  }

  public Piece accept(Progress progress) {
    boolean opens = !opened;
    opened = true;
    List<Piece.Entry> entries = new ArrayList<>(1);
    String text = opens && job.request().output().echo() ? echo(progress, entries) : "";
    GenerationEvent.Token token = progress.token();
    if (token != null) {
      text += write(token, entries);
    }
    boolean whole = progress.finish() == FinishReason.STOP && !pipeline.stopped();
    boolean last = pipeline.stopped() || progress.finish() != null;
    boolean wasThinking = reader.isThinking();
    List<Delta> deltas = last ? reader.finish(text, whole) : reader.accept(text);
    boolean thought = wasThinking && reader.isThinking();
    if (!job.request().reasoning().shown()) {
      deltas = deltas.stream().filter(delta -> !(delta instanceof Delta.Reasoning)).toList();
      // Ids and log-probabilities would spell the thought too.
      entries = wasThinking || reader.isThinking() ? List.of() : entries;
    }
    Usage usage = usage(progress, opens, thought);
    return new Piece(
        progress,
        choice,
        List.copyOf(entries),
        deltas,
        usage,
        ending(progress),
        pipeline.stopString());
  }

  private @Nullable Ending ending(Progress progress) {
    if (reader.isDone() || pipeline.stopped() || progress.finish() == FinishReason.STOP) {
      return reader.hasCalled() ? Ending.TOOL_CALLS : Ending.STOP;
    }
    return progress.finish() == null ? null : Ending.LENGTH;
  }

  /** The prompt passes by the pipeline, so a stop string in it ends nothing. */
  private String echo(Progress progress, List<Piece.Entry> entries) {
    Echo echo = job.echoOf(choice);
    int[] prompt = generation.tokens();
    Integer alternatives = generation.topLogprobs();
    if (alternatives != null) {
      for (int i = 0; i < prompt.length; i++) {
        Logprobs logprobs =
            i == 0 ? null : progress.promptLogprobs().get(i - 1).limitedTo(alternatives);
        entries.add(new Piece.Entry(prompt[i], logprobs, echo.offsets()[i]));
      }
    }
    characters = echo.offsets()[prompt.length];
    return echo.text();
  }

  private String write(GenerationEvent.Token token, List<Piece.Entry> entries) {
    entries.add(new Piece.Entry(token.id(), token.logprobs(), characters));
    if (pipeline.shows(token.id())) {
      characters += Characters.begunBy(vocabulary.bytes(token.id()));
    }
    String text = hasText(token) ? pipeline.accept(token.id()) : "";
    return token.finish() != null && !pipeline.stopped() ? text + pipeline.finish() : text;
  }

  /** A stop token is counted, and shown like a stop string. One that ends a grammar may be any. */
  private boolean hasText(GenerationEvent.Token token) {
    return token.finish() != FinishReason.STOP
        || (job.request().stopping().keepsStop() && generation.grammar() == null);
  }

  /** A prompt counts once, with the first piece of its first choice. */
  private Usage usage(Progress progress, boolean opens, boolean thought) {
    int generated = progress.token() == null ? 0 : 1;
    int reasoning = thought ? generated : 0;
    return opens && job.leads(choice)
        ? new Usage(generation.tokens().length, progress.cachedTokens(), generated, reasoning)
        : new Usage(0, 0, generated, reasoning);
  }
}
