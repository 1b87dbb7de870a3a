package dev.baton.text.schema;

import java.util.List;
import java.util.function.ToIntFunction;
import tools.jackson.databind.node.JsonNodeFactory;

/** An object as JSON. {@code values} gives the rule for a value that satisfies some schemas. */
record JsonNotation(Syntax syntax, Strings strings, ToIntFunction<List<Schema>> values)
    implements Notation {
  @Override
  public int key(String name) {
    return syntax.text(JsonNodeFactory.instance.stringNode(name).toString());
  }

  @Override
  public int key(Term names) {
    return strings.rule(names);
  }

  @Override
  public int member(int key, List<Schema> schemas) {
    return syntax.rules.sequence(key, syntax.text(":"), syntax.space, values.applyAsInt(schemas));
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
