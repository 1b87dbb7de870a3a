package dev.baton.router.api;

import dev.baton.router.answer.Piece;
import dev.baton.router.answer.Usage;
import dev.baton.text.reply.Delta;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Joins an unstreamed answer's pieces as they come, which takes a third of keeping them all. */
final class WholeChoices {
  private final Map<Integer, Choice> choices = new HashMap<>();

  void add(Piece piece) {
    choices.computeIfAbsent(piece.choice(), _ -> new Choice(piece)).add(piece);
  }

  /** One for each choice. */
  List<Piece> pieces() {
    return choices.values().stream().map(Choice::whole).toList();
  }

  private static final class Choice {
    private final List<Piece.Entry> tokens = new ArrayList<>();
    private final List<Delta> deltas = new ArrayList<>();
    private Usage usage = Usage.NONE;
    private Piece last;

    Choice(Piece first) {
      last = first;
    }

    void add(Piece piece) {
      tokens.addAll(piece.tokens());
      deltas.addAll(piece.deltas());
      usage = usage.plus(piece.usage());
      last = piece;
    }

    Piece whole() {
      return new Piece(
          last.source(), last.choice(), tokens, deltas, usage, last.finish(), last.stopString());
    }
  }
}
