package dev.baton.router.prompt;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Structure;
import dev.baton.router.request.Tool;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the grammar that holds an answer to its request's schemas. */
final class AnswerGrammar {
  private final Structure structure;
  private final ToolFormat format;
  private final boolean oneCall;
  private final GrammarBuilder builder;
  private final boolean trial;

  private AnswerGrammar(Structure structure, ReplyFormat reply, SchemaLimits limits) {
    this.structure = structure;
    this.format = reply.calls();
    this.oneCall = reply.oneCall();
    this.builder = new GrammarBuilder(limits);
    this.trial = limits.maxWords() < Grammar.MAX_WORDS;
  }

  /**
   * Null if the model may write anything.
   *
   * @throws SchemaException if the limits are a {@link SchemaLimits#trial}'s, and are passed
   */
  static @Nullable Grammar of(Structure structure, ReplyFormat reply, SchemaLimits limits) {
    if (!structure.binds()) {
      return null;
    }
    AnswerGrammar grammar = new AnswerGrammar(structure, reply, limits);
    String param = structure.tools().isEmpty() ? "response_format" : "tools";
    return grammar.blaming(param, () -> grammar.after(reply.thinking()));
  }

  private Grammar after(Thinking thinking) {
    if (thinking == Thinking.NONE) {
      return builder.build(answer());
    }
    Part thought = builder.sequence(builder.through(Thinking.CLOSE), builder.whitespace());
    if (thinking == Thinking.POSSIBLE) {
      thought = builder.optional(builder.sequence(builder.literal(Thinking.OPEN), thought));
    }
    return builder.build(builder.sequence(thought, answer()));
  }

  private Part answer() {
    if (structure.mustCall()) {
      return calls(builder.literal(format.opening()));
    }
    Structure.Constraint response = structure.response();
    if (response != null) {
      Part json = blaming(response.param(), () -> response.compile(builder));
      return structure.tools().isEmpty()
          ? json
          : builder.choice(json, calls(builder.literal(format.opening())));
    }
    return switch (format) {
      case QWEN ->
          builder.choice(
              builder.without(format.opening()), calls(builder.through(format.opening())));
      case LLAMA_3 -> builder.choice(builder.notStartingWith("{"), calls(builder.whitespace()));
    };
  }

  /** {@code start} ends with the first call's opening tag. */
  private Part calls(Part start) {
    Part call = builder.choice(structure.tools().stream().map(this::call).toList());
    if (oneCall) {
      return builder.sequence(start, call);
    }
    Part another = builder.sequence(builder.literal("\n" + format.opening()), call);
    return builder.sequence(start, call, builder.repeat(another, 0, Grammar.UNBOUNDED));
  }

  private Part call(Tool tool) {
    Structure.Schema schema = tool.parameters();
    Part arguments =
        tool.strict() || structure.mustCall()
            ? blaming(schema.param(), () -> builder.object(schema.json()))
            : builder.anyObject();
    return builder.sequence(
        builder.literal(format.beforeArguments(tool.name())),
        arguments,
        builder.literal(format.afterArguments()));
  }

  private <T> T blaming(String param, Supplier<T> compilation) {
    try {
      return compilation.get();
    } catch (SchemaException e) {
      if (trial && e.isOverBudget()) {
        throw e;
      }
      throw ApiException.badRequest(
          "invalid_json_schema",
          param,
          "'%s' cannot be enforced: %s.".formatted(param, e.getMessage()));
    }
  }
}
