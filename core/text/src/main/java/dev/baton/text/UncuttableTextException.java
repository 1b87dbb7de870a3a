package dev.baton.text;

/** A text has a stretch that can only be tokenized whole, and is too long for that. */
public final class UncuttableTextException extends RuntimeException {
  UncuttableTextException(int longest) {
    super(
        "has a run of about %,d characters, such as combining marks, that the tokenizer cannot split"
            .formatted(longest));
  }
}
