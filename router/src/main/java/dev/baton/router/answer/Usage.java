package dev.baton.router.answer;

/**
 * Token counts, which add up over the pieces of an answer.
 *
 * @param reasoning those of {@code completion} that lie between the marks of a thought
 */
public record Usage(int prompt, int cached, int completion, int reasoning) {
  public static final Usage NONE = new Usage(0, 0, 0);

  public Usage(int prompt, int cached, int completion) {
    this(prompt, cached, completion, 0);
  }

  /** Without the prompt. */
  Usage generated() {
    return new Usage(0, 0, completion, reasoning);
  }

  public Usage plus(Usage other) {
    return new Usage(
        prompt + other.prompt,
        cached + other.cached,
        completion + other.completion,
        reasoning + other.reasoning);
  }
}
