package dev.baton.text.schema;

import java.util.List;

/** How an object is written. Each method returns a rule. */
interface Notation {
  int key(String name);

  int key(Term names);

  /** A key, and a value that satisfies the schemas. */
  int member(int key, List<Schema> schemas);

  int separator();

  int object(int members, boolean mayBeEmpty);
}
