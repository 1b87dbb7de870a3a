package dev.baton.text.reply;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import dev.baton.text.schema.MemberTags;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** The parts of a grammar for the answers that a {@link ReplyReader} reads. Not thread-safe. */
public final class ReplyGrammar {
  private final GrammarBuilder builder;
  private final ReplyFormat reply;
  private final ToolFormat format;
  private final String[] openings;
  private @Nullable Part anyArguments;

  public ReplyGrammar(GrammarBuilder builder, ReplyFormat reply) {
    this.builder = builder;
    this.reply = reply;
    this.format = reply.calls();
    this.openings = format.openings().toArray(String[]::new);
  }

  /** The whole answer. A thought is free. */
  public Part afterThinking(Part answer) {
    if (reply.thinking() == Thinking.NONE) {
      return answer;
    }
    ReasoningFormat marks = reply.reasoning();
    Part gap = marks.bridge().isEmpty() ? builder.whitespace() : builder.literal(marks.bridge());
    Part thought = builder.sequence(builder.through(marks.closing()), gap);
    if (reply.thinking() == Thinking.POSSIBLE) {
      // GLM-4.5 starts with a line break.
      Part opening = builder.literals(List.of(marks.opening(), "\n" + marks.opening()));
      thought = builder.optional(builder.sequence(opening, thought));
    }
    return builder.sequence(thought, answer);
  }

  /** An answer that is this text. */
  public Part text(Part text) {
    return builder.sequence(builder.literal(answerOpening()), text);
  }

  /** An answer that is one or more of these {@linkplain #call calls}. */
  public Part calls(List<Part> calls) {
    return calls(builder.literal(format.opening()), calls);
  }

  /** Any text that opens no call, and then perhaps some of these. */
  public Part textOrCalls(List<Part> calls) {
    String opening = format.opening();
    if (calls.isEmpty()) {
      return text(noCall());
    }
    if (opening.isEmpty()) {
      return builder.choice(text(builder.notStartingWith("{")), calls(builder.whitespace(), calls));
    }
    Part start = text(builder.through(openings));
    if (!answerOpening().isEmpty()) {
      start = builder.choice(start, builder.literal(opening));
    }
    return builder.choice(text(builder.without(openings)), calls(start, calls));
  }

  /** A call whose arguments satisfy the schema. */
  public Part call(String tool, JsonNode schema) {
    return call(tool, arguments(schema));
  }

  /** A call with any arguments. */
  public Part call(String tool) {
    if (anyArguments == null) {
      anyArguments = arguments(JsonNodeFactory.instance.objectNode());
    }
    return call(tool, anyArguments);
  }

  private Part call(String tool, Part arguments) {
    return builder.sequence(
        builder.literal(format.beforeArguments(tool)),
        arguments,
        builder.literal(format.afterArguments()));
  }

  private Part arguments(JsonNode schema) {
    MemberTags tags = format.tags();
    return tags == null ? builder.object(schema) : builder.object(schema, tags);
  }

  /** {@code start} ends with the opening. Tokenizers of SentencePiece put a space after it. */
  private Part calls(Part start, List<Part> calls) {
    Part call = builder.choice(calls);
    Part another = builder.sequence(builder.literal(format.separator()), call);
    String lead = format.lead();
    return builder.sequence(
        start,
        builder.literals(List.of(lead, lead.isEmpty() ? "" : " " + lead)),
        call,
        builder.repeat(another, 0, reply.oneCall() ? 0 : Grammar.UNBOUNDED),
        builder.literal(format.closing()));
  }

  /** A model that spells its opening in several tokens must be stopped at the first. */
  private Part noCall() {
    String opening = format.opening();
    if (opening.isEmpty()) {
      return builder.notStartingWith(format.beforeName());
    }
    boolean spellsIt =
        openings.length > 1 || (reply.binding() == Binding.GUIDED && format.isJson());
    if (!spellsIt) {
      return builder.without(openings);
    }
    Part other = builder.regex("\\s{0,2}[^\\s\\u%04x]".formatted((int) opening.charAt(0)));
    return builder.sequence(other, builder.without(openings));
  }

  private String answerOpening() {
    return reply.thinking() == Thinking.NONE ? "" : reply.reasoning().answerOpening();
  }
}
