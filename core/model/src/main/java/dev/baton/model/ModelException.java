package dev.baton.model;

/** A model cannot be found, fetched or served. The message is written for the user. */
public final class ModelException extends RuntimeException {
  public ModelException(String message) {
    super(message);
  }

  public ModelException(String message, Throwable cause) {
    super(message, cause);
  }
}
