package dev.baton.engine;

import dev.baton.engine.draft.DraftRequest;
import dev.baton.engine.draft.Drafter;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent.Token;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A drafter that has been shown the answers, and gets a chosen share of its guesses right. */
final class Seer implements Drafter {
  double accuracy;
  private final List<int[]> texts = new ArrayList<>();
  private final Random random = new Random(0);

  Seer(double accuracy) {
    this.accuracy = accuracy;
  }

  /** Prompts must differ in their first token. Past an answer's end it guesses zeros. */
  void show(Generation generation, List<Token> answer) {
    texts.add(
        IntStream.concat(Arrays.stream(generation.tokens()), answer.stream().mapToInt(Token::id))
            .toArray());
  }

  @Override
  public int[] draft(List<DraftRequest> requests) {
    requests.forEach(this::guess);
    return requests.stream().mapToInt(DraftRequest::count).toArray();
  }

  private void guess(DraftRequest request) {
    int[] text =
        texts.stream().filter(one -> one[0] == request.tokens()[0]).findAny().orElseThrow();
    for (int at = request.length(); at < request.length() + request.count(); at++) {
      int right = at < text.length ? text[at] : 0;
      request.tokens()[at] = random.nextDouble() < accuracy ? right : right ^ 1;
    }
  }
}
