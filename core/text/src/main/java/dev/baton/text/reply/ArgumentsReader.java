package dev.baton.text.reply;

/** Reads one call's arguments after its head, and writes them as JSON while they come. */
sealed interface ArgumentsReader extends MarkScanner.Listener
    permits JsonArguments, TaggedArguments {
  boolean hasEnded();

  /** Whether what it wrote before it ended is a valid JSON object. */
  boolean isWhole();

  /** The answer ends within the call, with this text. */
  void cut(String rest);
}
