package dev.baton.text.jinja;

/** Jinjava has one null for both of these, but templates tell them apart. */
enum Nothing {
  NONE,
  UNDEFINED
}
