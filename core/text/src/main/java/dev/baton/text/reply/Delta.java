package dev.baton.text.reply;

/** An addition to one part of an answer. */
public sealed interface Delta {
  record Content(String text) implements Delta {}

  record Reasoning(String text) implements Delta {}

  /** The start of a tool call. The calls of an answer count from 0. */
  record Call(int index, String name) implements Delta {}

  /** More of a call's arguments, which are JSON once all have come. */
  record Arguments(int index, String text) implements Delta {}
}
