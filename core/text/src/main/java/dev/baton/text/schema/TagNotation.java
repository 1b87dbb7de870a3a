package dev.baton.text.schema;

import java.util.List;
import java.util.function.ToIntFunction;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * An object in {@link MemberTags}.
 *
 * @param strings gives the rule for the bare strings that satisfy some schemas
 * @param values gives the rule for the JSON that does
 */
record TagNotation(
    Syntax syntax, MemberTags tags, ToIntFunction<Member> strings, ToIntFunction<Member> values)
    implements Notation {
  private static final int MAX_KEY_LENGTH = 64;

  @Override
  public int key(String name) {
    return syntax.text(name);
  }

  @Override
  public int key(Term names) {
    Terms terms = syntax.terms;
    Term character = terms.chars(CodePoints.of("<>\"").union(CodePoints.WHITESPACE).complement());
    return syntax.plain.matching(terms.and(names, terms.repeat(character, 1, MAX_KEY_LENGTH)));
  }

  @Override
  public int member(int key, Member value) {
    int json = values.applyAsInt(value.and(noString()));
    return member(key, strings.applyAsInt(value), json);
  }

  @Override
  public int separator() {
    return syntax.text("");
  }

  @Override
  public int object(int members, boolean mayBeEmpty) {
    return mayBeEmpty ? syntax.rules.optional(members) : members;
  }

  /** An object of an {@code enum} or a {@code const}. */
  int constant(JsonNode object) {
    int none = syntax.rules.choice();
    return syntax.rules.sequence(
        object
            .propertyStream()
            .mapToInt(member ->
                member.getValue().isString()
                    ? member(key(member.getKey()), syntax.text(member.getValue().asString()), none)
                    : member(key(member.getKey()), none, syntax.text(member.getValue().toString())))
            .toArray());
  }

  private int member(int key, int string, int json) {
    int value =
        syntax.rules.choice(
            syntax.rules.sequence(syntax.text(tags.beforeString()), string),
            syntax.rules.sequence(syntax.text(tags.beforeJson()), json));
    return syntax.rules.sequence(
        syntax.text(tags.beforeKey()), key, value, syntax.text(tags.afterValue()));
  }

  private static Schema noString() {
    var schema = JsonNodeFactory.instance.objectNode();
    List.of("object", "array", "number", "boolean", "null").forEach(schema.putArray("type")::add);
    return Schema.implied(schema);
  }
}
