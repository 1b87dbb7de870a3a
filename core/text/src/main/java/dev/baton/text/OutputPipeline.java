package dev.baton.text;

import dev.baton.model.Vocabulary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Turns one answer's tokens into text: bytes, then UTF-8, then stop strings. Not thread-safe. */
public final class OutputPipeline {
  /**
   * What of an answer's text is shown.
   *
   * @param minTokens a stop string that one of these first tokens completes is ordinary text
   * @param continuesText whether the answer is appended to the prompt, so that its first space
   *     parts two words and is not the one that some tokenizers put before every text
   * @param keepsStop whether the stop string that ends the answer is part of it
   */
  public record Options(
      List<String> stops,
      int minTokens,
      boolean continuesText,
      boolean keepsStop,
      boolean skipsSpecialTokens) {}

  private final Vocabulary vocabulary;
  private final boolean skipsSpecialTokens;
  private final Utf8Stream utf8 = new Utf8Stream();
  private final StopStrings stops;
  private boolean dropsSpace;
  private int tokensUntilStops;

  public OutputPipeline(Vocabulary vocabulary, Options options) {
    this.vocabulary = vocabulary;
    this.skipsSpecialTokens = options.skipsSpecialTokens();
    this.tokensUntilStops = options.minTokens() + 1;
    this.stops = new StopStrings(options.stops(), options.keepsStop());
    this.dropsSpace = vocabulary.prefixesSpace() && !options.continuesText();
  }

  /** Whether a token has text here. */
  public boolean shows(int token) {
    return !(skipsSpecialTokens && vocabulary.isSpecial(token));
  }

  /** The text that is safe to send now, which may be empty. */
  public String accept(int token) {
    tokensUntilStops = Math.max(0, tokensUntilStops - 1);
    if (!shows(token)) {
      return "";
    }
    String text = utf8.accept(vocabulary.bytes(token));
    if (dropsSpace && !text.isEmpty()) {
      dropsSpace = false;
      text = text.startsWith(" ") ? text.substring(1) : text;
    }
    return cut(text);
  }

  /** Whether a stop string has ended the answer. No text follows. */
  public boolean stopped() {
    return stops.match() != null;
  }

  /** The stop string that has ended the answer. */
  public @Nullable String stopString() {
    return stops.match();
  }

  /** The text that was held back, once the last token has been accepted. */
  public String finish() {
    return cut(utf8.finish()) + stops.finish();
  }

  private String cut(String text) {
    return tokensUntilStops > 0 ? stops.pass(text) : stops.accept(text);
  }
}
