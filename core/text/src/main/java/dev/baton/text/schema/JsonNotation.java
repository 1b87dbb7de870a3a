package dev.baton.text.schema;

import java.util.function.ToIntFunction;
import tools.jackson.databind.node.JsonNodeFactory;

/** An object as JSON. {@code values} gives the rule for a value. */
record JsonNotation(Syntax syntax, ToIntFunction<Member> values) implements Notation {
  @Override
  public int key(String name) {
    return syntax.text(JsonNodeFactory.instance.stringNode(name).toString());
  }

  @Override
  public int key(Term names) {
    return syntax.string(names);
  }

  @Override
  public int member(int key, Member value) {
    return syntax.rules.sequence(key, syntax.colon, values.applyAsInt(value));
  }

  @Override
  public int separator() {
    return syntax.comma;
  }

  @Override
  public int object(int members, boolean mayBeEmpty) {
    return syntax.enclosed("{", members, mayBeEmpty, "}");
  }
}
