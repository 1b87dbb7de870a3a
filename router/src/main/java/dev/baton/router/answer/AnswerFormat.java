package dev.baton.router.answer;

import dev.baton.router.error.ApiException;
import java.util.List;

/** Writes one answer in an API's shape, whole or as a stream. Not thread-safe. */
public interface AnswerFormat {
  /** The {@code id} that the client sees in the answer. */
  String id();

  /**
   * The body of an unstreamed answer, from one piece for each choice unless it needs every piece.
   */
  byte[] whole(List<Piece> pieces);

  /** What a stream says for one piece, which may be nothing. */
  List<StreamEvent> events(Piece piece);

  /** What ends a stream that cannot go on. */
  List<StreamEvent> failure(ApiException error);

  /** Whether an unstreamed answer must know which tokens made which delta. */
  default boolean needsEveryPiece() {
    return false;
  }

  /** Whether a stream's last events repeat the answer, so that it is held until then. */
  default boolean repeatsAnswer() {
    return false;
  }
}
