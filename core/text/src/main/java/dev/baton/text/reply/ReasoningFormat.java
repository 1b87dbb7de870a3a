package dev.baton.text.reply;

import java.util.List;
import java.util.Optional;

/**
 * How a model marks its thinking: {@code opening thought closing bridge}, and then calls or {@code
 * answerOpening text}. The formats are in {@code reasoning-formats.json}.
 *
 * @param signs a template with one of these in its source has this format
 * @param framing marks around the answer's text, which are no part of it
 * @param field where its templates look for a message's thinking, if not in reasoning_content
 * @param efforts those that its models know, where the template would take any
 */
public record ReasoningFormat(
    String name,
    List<String> signs,
    String opening,
    String closing,
    String bridge,
    String answerOpening,
    List<String> framing,
    String field,
    List<String> efforts) {
  public static final List<ReasoningFormat> ALL =
      Description.readAll("reasoning-formats.json", ReasoningFormat::read);

  public static final ReasoningFormat THINK = of("<think>").orElseThrow();

  /** Empty if the template is not a reasoning model's. */
  public static Optional<ReasoningFormat> of(String template) {
    return ALL.stream()
        .filter(format -> format.signs.stream().anyMatch(template::contains))
        .findFirst();
  }

  /** Where the answer to this prompt starts. */
  public Thinking after(String prompt) {
    String text = prompt.stripTrailing();
    if (text.endsWith(opening)) {
      return Thinking.BEGUN;
    }
    return text.endsWith(closing) || !text.endsWith(bridge) ? Thinking.NONE : Thinking.POSSIBLE;
  }

  /** Where an answer starts that goes on from these words of the client's. */
  public Thinking within(String answer) {
    if (answer.lastIndexOf(opening) <= answer.lastIndexOf(closing)) {
      return Thinking.NONE;
    }
    return answer.stripTrailing().endsWith(opening) ? Thinking.BEGUN : Thinking.UNDER_WAY;
  }

  private static ReasoningFormat read(Description given) {
    return new ReasoningFormat(
        given.name(),
        given.texts("signs"),
        given.text("opening"),
        given.text("closing"),
        given.text("bridge"),
        given.text("answerOpening"),
        given.texts("framing"),
        given.text("field"),
        given.texts("efforts"));
  }
}
