package dev.baton.transfer;

import java.util.List;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** A link could not be opened, or a read on it failed. The message gives the cause and any cure. */
public final class TransferException extends RuntimeException {
  private final Fault fault;
  private final List<Rejection> rejections;

  public TransferException(Fault fault, String message) {
    this(fault, message, null);
  }

  public TransferException(Fault fault, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.fault = fault;
    this.rejections = List.of();
  }

  /** No path works. */
  public TransferException(List<Rejection> rejections) {
    super("no allowed path works: " + Rejection.explain(rejections));
    this.fault = Fault.NO_PATH;
    this.rejections = List.copyOf(rejections);
  }

  /** The error itself if it is one of these, and otherwise a {@link Fault#PATH_FAILED}. */
  public static TransferException of(Throwable error) {
    Throwable cause =
        error instanceof CompletionException && error.getCause() != null ? error.getCause() : error;
    return cause instanceof TransferException known
        ? known
        : new TransferException(
            Fault.PATH_FAILED,
            cause.getMessage() != null ? cause.getMessage() : cause.toString(),
            cause);
  }

  public Fault fault() {
    return fault;
  }

  /** For {@link Fault#NO_PATH}, what is wrong with each path. */
  public List<Rejection> rejections() {
    return rejections;
  }

  @Override
  public String getMessage() {
    return String.valueOf(super.getMessage());
  }
}
