package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.GenerationEvent;
import dev.baton.router.dispatch.RoutedToken;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.OutputPipeline;

/** Passes one answer's tokens through the output pipeline, whichever attempt made them. */
public final class Transcript {
  private final Vocabulary vocabulary;
  private final OutputPipeline pipeline;
  private int characters;

  public Transcript(ApiRequest request, Vocabulary vocabulary) {
    this.vocabulary = vocabulary;
    this.pipeline =
        new OutputPipeline(
            vocabulary, request.stopping().strings(), request.endpoint() == Endpoint.COMPLETIONS);
  }

  public Piece accept(RoutedToken routed) {
    GenerationEvent.Token token = routed.token();
    // Like a stop string, a stop token is counted but not shown.
    String text = token.finish() == FinishReason.STOP ? "" : pipeline.accept(token.id());
    if (token.finish() != null && !pipeline.stopped()) {
      text += pipeline.finish();
    }
    int offset = characters;
    characters += charactersBegunBy(token.id());
    return new Piece(routed, text, offset, pipeline.stopped() ? FinishReason.STOP : token.finish());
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
