package dev.baton.router.request;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a prompt that is too long, as vLLM's {@code truncate_prompt_tokens} does.
 *
 * @param tokens how many to keep; null for as many as leave room for the answer
 */
public record Truncation(@Nullable Integer tokens, boolean keepsEnd) {
  private static final int TO_FIT = -1;

  /** Null if the request asks for none. */
  static @Nullable Truncation read(Field body) {
    boolean keepsEnd = body.optional("truncation_side").map(Truncation::isLeft).orElse(true);
    Field field = body.optional("truncate_prompt_tokens").orElse(null);
    if (field == null) {
      return null;
    }
    int tokens = field.integer(TO_FIT, Integer.MAX_VALUE);
    if (tokens == 0) {
      throw field.invalid("must keep at least one token, or be -1 to fit the context");
    }
    return new Truncation(tokens == TO_FIT ? null : tokens, keepsEnd);
  }

  private static boolean isLeft(Field side) {
    return switch (side.text()) {
      case "left" -> true;
      case "right" -> false;
      default -> throw side.mismatch("left or right");
    };
  }

  /**
   * Returns the same array if nothing is cut.
   *
   * @param room what the context leaves for the prompt
   * @param opening how many of the first tokens the tokenizer added, such as a BOS. They stay, like
   *     the {@code closing} ones, unless nothing else would.
   */
  public int[] apply(int[] prompt, int room, int opening, int closing) {
    int kept = tokens == null ? Math.max(1, room) : tokens;
    if (prompt.length <= kept) {
      return prompt;
    }
    boolean framed = opening + closing < kept;
    int head = keepsEnd ? (framed ? opening : 0) : kept - (framed ? closing : 0);
    int[] cut = Arrays.copyOf(prompt, kept);
    System.arraycopy(prompt, prompt.length - (kept - head), cut, head, kept - head);
    return cut;
  }
}
