package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.util.Arrays;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * Composes one grammar from text and JSON. Any method throws {@link SchemaException} once a limit
 * is passed. Not thread-safe.
 */
public final class GrammarBuilder {
  /** A set of texts. It belongs to the builder that made it, and may be used many times. */
  public static final class Part {
    private final int rule;

    private Part(int rule) {
      this.rule = rule;
    }
  }

  private final Syntax syntax;
  private final Rules rules;
  private final Terms terms;

  public GrammarBuilder(SchemaLimits limits) {
    syntax = new Syntax(new Budget(limits));
    rules = syntax.rules;
    terms = syntax.terms;
  }

  public Part literal(String text) {
    return new Part(syntax.text(text));
  }

  public Part sequence(Part... parts) {
    return new Part(rules.sequence(Arrays.stream(parts).mapToInt(part -> part.rule).toArray()));
  }

  public Part choice(Part... parts) {
    return choice(List.of(parts));
  }

  public Part choice(List<Part> parts) {
    return new Part(rules.choice(parts.stream().map(part -> part.rule).toList()));
  }

  public Part optional(Part part) {
    return repeat(part, 0, 1);
  }

  /** {@code most} may be {@link Grammar#UNBOUNDED}. */
  public Part repeat(Part part, int least, int most) {
    return new Part(rules.repeat(part.rule, least, most));
  }

  /** Nothing, a space, or one or two line feeds and an indent. */
  public Part whitespace() {
    return new Part(syntax.space);
  }

  /** Any text up to and including the first of the literals. */
  public Part through(String... literals) {
    Term ends = terms.concat(terms.all, anyOf(literals));
    Term goesOn = terms.concat(ends, terms.repeat(terms.any, 1, Grammar.UNBOUNDED));
    return text(terms.and(ends, terms.not(goesOn)));
  }

  /** Any text, even none, that contains none of the literals. */
  public Part without(String... literals) {
    return text(terms.not(terms.concat(terms.all, anyOf(literals), terms.all)));
  }

  /** Any text, even none, that does not begin with {@code literal} after its whitespace. */
  public Part notStartingWith(String literal) {
    Term blank = terms.repeat(terms.chars(CodePoints.WHITESPACE), 0, Grammar.UNBOUNDED);
    return text(terms.not(terms.concat(blank, terms.text(literal), terms.all)));
  }

  /** The texts that an ECMAScript regular expression matches from end to end. */
  public Part regex(String pattern) {
    syntax.budget.at(SchemaException.NO_PATH, "regex");
    Term term = Regex.whole(pattern, terms, syntax.budget);
    Part part = text(term);
    if (!rules.productive().test(part.rule)) {
      throw syntax.budget.refusal("matches nothing");
    }
    return part;
  }

  /** One of the texts, as it stands: no quotes and no escapes. */
  public Part literals(List<String> texts) {
    syntax.budget.at(SchemaException.NO_PATH, "choice");
    if (texts.isEmpty()) {
      throw syntax.budget.refusal("is empty");
    }
    return new Part(Constants.texts(texts, syntax));
  }

  /** A JSON value that is valid under the schema, whose references are resolved within it. */
  public Part json(JsonNode schema) {
    return new Part(new SchemaCompiler(syntax, schema).compile(List.of()));
  }

  /**
   * As {@link #json}, of the valid values that are objects: a call's arguments. They are spaced as
   * a template will write them in the next turn's prompt, which then finds them in the cache.
   */
  public Part object(JsonNode schema) {
    Schema isObject = Schema.implied(JsonNodeFactory.instance.objectNode().put("type", "object"));
    return new Part(
        new SchemaCompiler(syntax.asTemplatesWrite(), schema).compile(List.of(isObject)));
  }

  /** As {@link #object(JsonNode)}, written in tags. */
  public Part object(JsonNode schema, MemberTags tags) {
    return new Part(new SchemaCompiler(syntax.asTemplatesWrite(), schema).compile(tags));
  }

  public Grammar build(Part whole) {
    return rules.build(whole.rule);
  }

  private Term anyOf(String... literals) {
    return terms.or(Arrays.stream(literals).map(terms::text).toArray(Term[]::new));
  }

  private Part text(Term term) {
    return new Part(syntax.plain.matching(term));
  }
}
