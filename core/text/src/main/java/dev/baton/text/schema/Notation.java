package dev.baton.text.schema;

/** How an object is written. Each method returns a rule. */
interface Notation {
  int key(String name);

  int key(Term names);

  int member(int key, Member value);

  int separator();

  int object(int members, boolean mayBeEmpty);
}
