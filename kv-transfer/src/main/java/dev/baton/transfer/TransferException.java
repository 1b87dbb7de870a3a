package dev.baton.transfer;

/** A link could not be opened, or a read on it failed. */
public final class TransferException extends RuntimeException {
  public TransferException(String message) {
    super(message);
  }

  public TransferException(String message, Throwable cause) {
    super(message, cause);
  }
}
