package dev.baton.text.schema;

import dev.baton.protocol.grammar.Rules;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.NullNode;

/** Compiles one schema document, breadth first, with a rule for each clause that it reaches. */
final class SchemaCompiler {
  private record Pending(Difference values, int rule, int depth) {}

  private final Syntax syntax;
  private final Rules rules;
  private final Budget budget;
  private final Schema root;
  private final KeyPatterns patterns;
  private final Negation negation;
  private final Scalars scalars;
  private final Strings strings;
  private final Numbers numbers;
  private final Map<Difference, Integer> known = new LinkedHashMap<>();
  private final Queue<Pending> pending = new ArrayDeque<>();

  SchemaCompiler(Syntax syntax, JsonNode document) {
    this.syntax = syntax;
    rules = syntax.rules;
    budget = syntax.budget;
    root = new Schema(document, "#");
    patterns = new KeyPatterns(syntax);
    negation = new Negation(document, patterns, budget);
    strings = new Strings(syntax);
    scalars = new Scalars(syntax, negation, strings);
    numbers = new Numbers(syntax);
  }

  /** The rule for the values that satisfy the document and {@code besides}. */
  int compile(List<Schema> besides) {
    return complete(
        value(new Member(Stream.concat(Stream.of(root), besides.stream()).toList()), 1));
  }

  /** The rule for the objects that satisfy the document, written in tags. */
  int compile(MemberTags tags) {
    Scope scope = scope(1);
    String end = tags.afterValue().strip();
    TagNotation notation =
        new TagNotation(syntax, tags, member -> bare(member, end), scope.values());
    List<Integer> ways = new ArrayList<>();
    for (Difference objects : negation.of(new Member(List.of(root)))) {
      budget.spend(objects.clause().weight());
      if (Constants.areListed(objects.clause())) {
        scalars.constants(objects).stream()
            .filter(JsonNode::isObject)
            .forEach(object -> ways.add(notation.constant(object)));
      } else if (objects.clause().types().contains(JsonType.OBJECT)) {
        ways.add(new ObjectSlots(scope, objects, notation).rule());
      }
    }
    return complete(rules.choice(ways));
  }

  /** The member's strings, with no quotes or escapes, and without {@code end}. */
  private int bare(Member member, String end) {
    List<Integer> ways = new ArrayList<>();
    for (Difference values : negation.of(member)) {
      budget.spend(values.clause().weight());
      if (Constants.areListed(values.clause())) {
        Stream<String> texts =
            scalars.constants(values).stream().filter(JsonNode::isString).map(JsonNode::asString);
        ways.add(Constants.texts(texts.filter(text -> !text.contains(end)).toList(), syntax));
      } else if (values.clause().writtenTypes().contains(JsonType.STRING)) {
        ways.add(strings.bare(values, end));
      }
    }
    return rules.choice(ways);
  }

  private int complete(int whole) {
    while (!pending.isEmpty()) {
      Pending next = pending.remove();
      rules.define(next.rule, define(next.values, next.depth));
    }
    budget.at("#", null);
    budget.spend(rules.size() / 32);
    IntPredicate matchesSomething = rules.productive();
    if (!matchesSomething.test(whole)) {
      Difference deepest =
          known.entrySet().stream()
              .filter(entry -> !matchesSomething.test(entry.getValue()))
              .map(Map.Entry::getKey)
              .reduce(Difference.ANYTHING, (_, later) -> later);
      throw new SchemaException(
          null,
          deepest.clause().path(),
          deepest.rivals().stream()
              .findFirst()
              .map(rival ->
                  "has no value that is sure to fail "
                      + SchemaException.shown(rival.path())
                      + ", as it must")
              .orElse("cannot be satisfied"));
    }
    return whole;
  }

  private int value(Member member, int depth) {
    List<Integer> ways = new ArrayList<>();
    for (Difference values : negation.of(member)) {
      ways.add(known.computeIfAbsent(values, _ -> declare(values, depth)));
    }
    return rules.choice(ways);
  }

  private int declare(Difference values, int depth) {
    if (depth > budget.maxDepth() && !values.equals(Difference.ANYTHING)) {
      throw new SchemaException(
          null, values.clause().path(), "is nested over %d deep".formatted(budget.maxDepth()));
    }
    Pending next = new Pending(values, rules.declare(), depth);
    pending.add(next);
    return next.rule;
  }

  private int define(Difference values, int depth) {
    Clause clause = values.clause();
    budget.at(clause.path(), null);
    budget.spend(clause.weight() + values.rivals().stream().mapToLong(Clause::weight).sum());
    if (Constants.areListed(clause)) {
      return Constants.rule(scalars.constants(values), syntax);
    }
    Set<JsonType> types = clause.writtenTypes();
    if (types.contains(JsonType.FRACTION)) {
      types.remove(JsonType.INTEGER);
    }
    Scope scope = scope(depth);
    List<Integer> ways = new ArrayList<>();
    for (JsonType type : types) {
      ways.add(
          switch (type) {
            case OBJECT ->
                new ObjectSlots(scope, values, new JsonNotation(syntax, scope.values())).rule();
            case ARRAY -> new ArraySlots(scope, values).rule();
            case STRING -> strings.rule(values);
            case INTEGER, FRACTION -> numbers.rule(values, type == JsonType.FRACTION);
            case BOOLEAN -> words(values, BooleanNode.TRUE, BooleanNode.FALSE);
            case NULL -> words(values, NullNode.getInstance());
          });
    }
    return rules.choice(ways);
  }

  private Scope scope(int depth) {
    return new Scope(syntax, negation, patterns, scalars, member -> value(member, depth + 1));
  }

  private int words(Difference values, JsonNode... words) {
    return Constants.rule(scalars.escaping(values, List.of(words)), syntax);
  }
}
