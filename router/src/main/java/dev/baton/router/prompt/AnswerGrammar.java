package dev.baton.router.prompt;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Structure;
import dev.baton.router.request.Tool;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.reply.ReplyGrammar;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.GrammarBuilder.Part;
import dev.baton.text.schema.SchemaException;
import dev.baton.text.schema.SchemaLimits;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Writes the grammar that holds an answer to its request's schemas and its choice of tools. */
final class AnswerGrammar {
  private final Structure structure;
  private final GrammarBuilder builder;
  private final ReplyGrammar reply;

  /** Whether a tool that is not strict is held to its schema too, where that can be enforced. */
  private final boolean guides;

  /** Whether a grammar that is too large is tried again, with more room or fewer schemas. */
  private final boolean retries;

  private AnswerGrammar(
      Structure structure, ReplyFormat format, SchemaLimits limits, boolean guides) {
    this.structure = structure;
    this.builder = new GrammarBuilder(limits);
    this.reply = new ReplyGrammar(builder, format);
    this.guides = guides;
    this.retries = guides || isTrial(limits);
  }

  /**
   * Null if the model may write anything.
   *
   * @throws SchemaException if the limits are a {@link SchemaLimits#trial}'s, and are passed
   */
  static @Nullable Grammar of(Structure structure, ReplyFormat format, SchemaLimits limits) {
    if (!format.bound()) {
      return null;
    }
    try {
      return new AnswerGrammar(structure, format, limits, format.binding() == Binding.GUIDED)
          .build();
    } catch (SchemaException overBudget) {
      if (isTrial(limits)) {
        throw overBudget;
      }
      return new AnswerGrammar(structure, format, limits, false).build();
    }
  }

  private static boolean isTrial(SchemaLimits limits) {
    return limits.maxWords() < Grammar.MAX_WORDS;
  }

  private Grammar build() {
    String param = structure.tools().isEmpty() ? "response_format" : "tools";
    return blaming(param, () -> builder.build(reply.afterThinking(answer())));
  }

  private Part answer() {
    List<Part> calls = structure.tools().stream().map(this::call).toList();
    if (structure.mustCall()) {
      return reply.calls(calls);
    }
    Structure.Constraint response = structure.response();
    if (response == null) {
      return reply.textOrCalls(calls);
    }
    Part text = reply.text(blaming(response.param(), () -> response.compile(builder)));
    return calls.isEmpty() ? text : builder.choice(text, reply.calls(calls));
  }

  private Part call(Tool tool) {
    Structure.Schema schema = tool.parameters();
    if (tool.strict() || structure.mustCall()) {
      return blaming(schema.param(), () -> reply.call(tool.name(), schema.json()));
    }
    if (guides) {
      try {
        return reply.call(tool.name(), schema.json());
      } catch (SchemaException e) {
        if (e.isOverBudget()) {
          throw e;
        }
      }
    }
    return reply.call(tool.name());
  }

  private <T> T blaming(String param, Supplier<T> compilation) {
    try {
      return compilation.get();
    } catch (SchemaException e) {
      if (retries && e.isOverBudget()) {
        throw e;
      }
      throw ApiException.badRequest(
          "invalid_json_schema",
          param,
          "'%s' cannot be enforced: %s.".formatted(param, e.getMessage()));
    }
  }
}
