package dev.baton.engine.gpu;

import dev.baton.device.DeviceException;
import java.util.ArrayDeque;
import java.util.Deque;

/** What a back end has opened. It is closed latest first. */
final class Resources implements AutoCloseable {
  private final Deque<AutoCloseable> owned = new ArrayDeque<>();

  <T extends AutoCloseable> T add(T resource) {
    owned.push(resource);
    return resource;
  }

  @Override
  public void close() {
    while (!owned.isEmpty()) {
      try {
        owned.pop().close();
      } catch (Exception e) {
        throw new DeviceException("cannot release the GPU's memory", e);
      }
    }
  }
}
