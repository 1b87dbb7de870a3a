package dev.baton.text;

/** A chat template refuses its input, or cannot be run. The message is written for the user. */
public final class TemplateException extends RuntimeException {
  public TemplateException(String message) {
    super(message);
  }
}
