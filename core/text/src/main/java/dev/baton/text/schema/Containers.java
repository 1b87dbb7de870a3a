package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The rules for the arrays and objects of a clause. */
final class Containers {
  private final Syntax syntax;
  private final Rules rules;
  private final Clause clause;
  private final ToIntFunction<List<Schema>> values;

  /** {@code values} gives the rule for a member that satisfies some schemas. */
  Containers(Syntax syntax, Clause clause, ToIntFunction<List<Schema>> values) {
    this.syntax = syntax;
    this.clause = clause;
    this.values = values;
    rules = syntax.rules;
  }

  /**
   * A tuple is written whole and with nothing after it, unless the schema speaks of that.
   *
   * @param listing the scalars that satisfy some schemas, if those list all their values
   */
  int array(Function<List<Schema>, Optional<List<JsonNode>>> listing) {
    int tuple =
        clause.schemas().stream().mapToInt(schema -> tuple(schema).node().size()).max().orElse(0);
    int most = clause.most("maxItems");
    int least = clause.has("minItems") ? clause.least("minItems") : Math.min(tuple, most);
    if (tuple > 0 && item(tuple).isEmpty()) {
      most = Math.min(most, Math.max(tuple, least));
    }

    if (least > most || most == 0) {
      return least > most ? rules.choice() : syntax.enclosed("[", rules.choice(), true, "]");
    }
    for (Schema schema : clause.with("uniqueItems")) {
      if (schema.get("uniqueItems").asBoolean() && most > 1) {
        List<JsonNode> listed =
            listing
                .apply(item(0))
                .filter(all -> tuple == 0 && all.size() <= Subsets.MAX_VALUES)
                .orElseThrow(() ->
                    schema.refusal(
                        "uniqueItems",
                        "is supported only for items from an enum of up to %d values; use a list in place of a set"
                            .formatted(Subsets.MAX_VALUES)));
        return syntax.enclosed(
            "[", new Subsets(syntax, listed, least, most).after(0), least == 0, "]");
      }
    }
    int spelled = Math.min(most, Math.max(1, tuple));
    int rest = more(syntax.comma, values.applyAsInt(item(spelled)), least, most, spelled);
    for (int index = spelled - 1; index > 0; index--) {
      rest = rules.sequence(syntax.comma, values.applyAsInt(item(index)), rest);
      rest = index < least ? rest : rules.optional(rest);
    }
    return syntax.enclosed("[", rules.sequence(values.applyAsInt(item(0)), rest), least == 0, "]");
  }

  /**
   * The named properties in their order, then others. An object that names its properties gets no
   * others unless the schema speaks of them.
   */
  int object(Term keys, Notation notation) {
    Set<String> required = clause.required();
    Set<String> names = new LinkedHashSet<>();
    clause.schemas().forEach(schema -> names.addAll(schema.get("properties").propertyNames()));
    names.addAll(required);
    int least = clause.least("minProperties");
    int most = clause.most("maxProperties");
    if (least > most || required.size() > most) {
      return rules.choice();
    }
    refuseIf(
        least > Math.max(1, required.size()),
        "minProperties",
        "above 1 needs as many required properties");
    refuseIf(
        most < names.size(),
        "maxProperties",
        "is not supported below the number of named properties");
    refuseIf(
        clause.has("patternProperties") && !names.isEmpty(),
        "patternProperties",
        "is not supported beside named properties");
    boolean open =
        clause.has("additionalProperties")
            || !clause.has("properties")
            || clause.has("patternProperties")
            || (least > 0 && names.isEmpty());
    // The members from here on, of which there is at least one.
    int members =
        open
            ? others(keys, names, most == Grammar.UNBOUNDED ? most : most - names.size(), notation)
            : rules.choice();
    boolean mayEnd = true;
    for (String name : List.copyOf(names).reversed()) {
      int rest = rules.sequence(notation.separator(), members);
      int key = syntax.derivatives.matches(keys, name) ? notation.key(name) : rules.choice();
      int here = rules.sequence(member(notation, key, name), mayEnd ? rules.optional(rest) : rest);
      members = required.contains(name) ? here : rules.choice(here, members);
      mayEnd &= !required.contains(name);
    }
    return notation.object(members, mayEnd && least == 0);
  }

  private int others(Term keys, Set<String> names, int most, Notation notation) {
    boolean forbidden =
        clause.property(null).stream()
            .anyMatch(schema -> schema.node().isBoolean() && !schema.node().asBoolean());
    if (forbidden || most == 0) {
      return rules.choice();
    }
    Terms terms = syntax.terms;
    Term named = terms.or(names.stream().map(terms::text).toArray(Term[]::new));
    int other = member(notation, notation.key(terms.and(keys, terms.not(named))), null);
    return rules.sequence(other, more(notation.separator(), other, 0, most, 1));
  }

  private int member(Notation notation, int key, @Nullable String name) {
    syntax.budget.spend(clause.schemas().size());
    return notation.member(key, clause.property(name));
  }

  /** The members after the first {@code written}, to make from {@code least} to {@code most}. */
  private int more(int separator, int member, int least, int most, int written) {
    return rules.repeat(
        rules.sequence(separator, member),
        Math.max(0, least - written),
        most == Grammar.UNBOUNDED ? most : most - written);
  }

  private List<Schema> item(int index) {
    syntax.budget.spend(clause.weight());
    List<Schema> found = new ArrayList<>();
    for (Schema schema : clause.schemas()) {
      String rest = schema.get("items").isArray() ? "additionalItems" : "items";
      if (index < tuple(schema).node().size()) {
        found.add(tuple(schema).child(index));
      } else if (schema.has(rest)) {
        found.add(schema.child(rest));
      }
    }
    return found;
  }

  /** Up to draft 2019-09 a tuple is a list under {@code items}. */
  private static Schema tuple(Schema schema) {
    if (schema.get("items").isArray() && schema.has("prefixItems")) {
      throw schema.refusal("items", "must not be a list beside prefixItems");
    }
    return schema.child(schema.get("items").isArray() ? "items" : "prefixItems");
  }

  private void refuseIf(boolean unsupported, String keyword, String reason) {
    if (unsupported) {
      throw clause.with(keyword).getFirst().refusal(keyword, reason);
    }
  }
}
