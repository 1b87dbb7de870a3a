package dev.baton.text.schema;

import dev.baton.protocol.grammar.Rules;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Compiles one schema document, breadth first, with a rule for each clause that it reaches. */
final class SchemaCompiler {
  private record Pending(Clause clause, int rule, int depth) {}

  private final Syntax syntax;
  private final Rules rules;
  private final Budget budget;
  private final Schema root;
  private final Alternatives alternatives;
  private final Strings strings;
  private final Numbers numbers;
  private final Map<Clause, Integer> known = new LinkedHashMap<>();
  private final Queue<Pending> pending = new ArrayDeque<>();

  SchemaCompiler(Syntax syntax, JsonNode document) {
    this.syntax = syntax;
    rules = syntax.rules;
    budget = syntax.budget;
    root = new Schema(document, "#");
    alternatives = new Alternatives(document, budget, new Exclusion(document, budget));
    strings = new Strings(syntax);
    numbers = new Numbers(syntax);
  }

  /** The rule for the values that satisfy the document and {@code besides}. */
  int compile(List<Schema> besides) {
    return complete(value(Stream.concat(Stream.of(root), besides.stream()).toList(), 1));
  }

  /** The rule for the objects that satisfy the document, written in tags. */
  int compile(MemberTags tags) {
    ToIntFunction<List<Schema>> values = schemas -> value(schemas, 2);
    String end = tags.afterValue().strip();
    TagNotation notation = new TagNotation(syntax, tags, schemas -> bare(schemas, end), values);
    List<Integer> ways = new ArrayList<>();
    for (Clause clause : alternatives.of(List.of(root))) {
      budget.spend(clause.weight());
      if (Constants.areListed(clause)) {
        constants(clause).stream()
            .filter(JsonNode::isObject)
            .forEach(object -> ways.add(notation.constant(object)));
      } else if (clause.types().contains(JsonType.OBJECT)) {
        ways.add(new Containers(syntax, clause, values).object(keys(clause), notation));
      }
    }
    return complete(rules.choice(ways));
  }

  /** The strings that satisfy the schemas, with no quotes or escapes, and without {@code end}. */
  private int bare(List<Schema> schemas, String end) {
    List<Integer> ways = new ArrayList<>();
    for (Clause clause : alternatives.of(schemas)) {
      budget.spend(clause.weight());
      if (Constants.areListed(clause)) {
        Stream<String> texts =
            constants(clause).stream().filter(JsonNode::isString).map(JsonNode::asString);
        ways.add(Constants.texts(texts.filter(text -> !text.contains(end)).toList(), syntax));
      } else if (types(clause).contains(JsonType.STRING)) {
        ways.add(strings.bare(clause, end));
      }
    }
    return rules.choice(ways);
  }

  private int complete(int whole) {
    while (!pending.isEmpty()) {
      Pending next = pending.remove();
      rules.define(next.rule, define(next.clause, next.depth));
    }
    budget.at("#", null);
    budget.spend(rules.size() / 32);
    IntPredicate matchesSomething = rules.productive();
    if (!matchesSomething.test(whole)) {
      String deepest =
          known.entrySet().stream()
              .filter(entry -> !matchesSomething.test(entry.getValue()))
              .map(entry -> entry.getKey().path())
              .reduce("#", (_, later) -> later);
      throw new SchemaException(null, deepest, "cannot be satisfied");
    }
    return whole;
  }

  private int value(List<Schema> schemas, int depth) {
    List<Integer> ways = new ArrayList<>();
    for (Clause clause : alternatives.of(schemas)) {
      ways.add(known.computeIfAbsent(clause, _ -> declare(clause, depth)));
    }
    return rules.choice(ways);
  }

  private int declare(Clause clause, int depth) {
    if (depth > budget.maxDepth() && !clause.equals(Clause.ANYTHING)) {
      throw new SchemaException(
          null, clause.path(), "is nested over %d deep".formatted(budget.maxDepth()));
    }
    Pending next = new Pending(clause, rules.declare(), depth);
    pending.add(next);
    return next.rule;
  }

  private int define(Clause clause, int depth) {
    budget.at(clause.path(), null);
    budget.spend(clause.weight());
    if (Constants.areListed(clause)) {
      return Constants.rule(constants(clause), syntax);
    }
    ToIntFunction<List<Schema>> values = schemas -> value(schemas, depth + 1);
    Containers containers = new Containers(syntax, clause, values);
    List<Integer> ways = new ArrayList<>();
    for (JsonType type : types(clause)) {
      ways.add(
          switch (type) {
            case OBJECT ->
                containers.object(keys(clause), new JsonNotation(syntax, strings, values));
            case ARRAY -> containers.array(this::scalars);
            case STRING -> strings.rule(clause);
            case INTEGER, FRACTION -> numbers.rule(clause, type == JsonType.FRACTION);
            case BOOLEAN -> rules.choice(rules.text("true"), rules.text("false"));
            case NULL -> rules.text("null");
          });
    }
    return rules.choice(ways);
  }

  private static Set<JsonType> types(Clause clause) {
    Set<JsonType> types = clause.types();
    if (!clause.has("type") && types.stream().anyMatch(clause::speaksOf)) {
      types.removeIf(type -> !clause.speaksOf(type));
    }
    if (types.contains(JsonType.FRACTION)) {
      types.remove(JsonType.INTEGER);
    }
    return types;
  }

  /** The names that {@code propertyNames} admits and {@code patternProperties} speaks of. */
  private Term keys(Clause object) {
    List<Term> ways = new ArrayList<>();
    for (Clause clause :
        alternatives.of(
            object.with("propertyNames").stream()
                .map(schema -> schema.child("propertyNames"))
                .toList())) {
      budget.spend(clause.weight());
      if (Constants.areListed(clause)) {
        constants(clause).stream()
            .filter(JsonNode::isString)
            .forEach(name -> ways.add(syntax.terms.text(name.asString())));
      } else if (clause.types().contains(JsonType.STRING)) {
        ways.add(strings.term(clause));
      }
    }
    Term keys = syntax.terms.or(ways.toArray(Term[]::new));
    for (Schema schema : object.with("patternProperties")) {
      budget.at(schema.path(), "patternProperties");
      keys = syntax.terms.and(keys, Regex.parse(schema.keyPattern(), syntax.terms, budget));
    }
    return keys;
  }

  private Optional<List<JsonNode>> scalars(List<Schema> schemas) {
    List<JsonNode> values = new ArrayList<>();
    for (Clause clause : alternatives.of(schemas)) {
      budget.spend(clause.weight());
      if (!Constants.areListed(clause)) {
        return Optional.empty();
      }
      values.addAll(constants(clause));
    }
    return values.stream().anyMatch(JsonNode::isContainer)
        ? Optional.empty()
        : Optional.of(Constants.distinct(values));
  }

  /** The listed values that the other keywords admit. */
  private List<JsonNode> constants(Clause clause) {
    return Constants.listed(clause).stream().filter(value -> admits(clause, value)).toList();
  }

  private boolean admits(Clause clause, JsonNode value) {
    JsonType type = JsonType.of(value);
    budget.spend(clause.schemas().size());
    if (!clause.speaksOf(type)) {
      return true;
    }
    if (value.isContainer()) {
      String keyword = type.keywords.stream().filter(clause::has).findFirst().orElseThrow();
      throw clause
          .with(keyword)
          .getFirst()
          .refusal(keyword, "is not supported beside enum or const");
    }
    return value.isString()
        ? syntax.derivatives.matches(strings.term(clause), value.asString())
        : Keywords.isFinite(value) && Numbers.admits(clause, value);
  }
}
