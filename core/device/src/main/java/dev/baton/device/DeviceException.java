package dev.baton.device;

/** A device or its libraries are missing, out of memory, or have faulted. */
public final class DeviceException extends RuntimeException {
  public DeviceException(String message) {
    super(message);
  }

  public DeviceException(String message, Throwable cause) {
    super(message, cause);
  }
}
