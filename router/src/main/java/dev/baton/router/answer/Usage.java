package dev.baton.router.answer;

/** Token counts, which add up over the pieces of an answer. */
public record Usage(int prompt, int cached, int completion) {
  public static final Usage NONE = new Usage(0, 0, 0);

  public Usage plus(Usage other) {
    return new Usage(prompt + other.prompt, cached + other.cached, completion + other.completion);
  }
}
