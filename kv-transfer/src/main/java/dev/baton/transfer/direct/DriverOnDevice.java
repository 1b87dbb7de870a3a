package dev.baton.transfer.direct;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.read.Region;
import java.nio.channels.Channel;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Makes a GPU current before each call into a provider's library. Once would not do: futures
 * complete on the worker's thread, and what follows them may use another GPU.
 */
record DriverOnDevice(Driver driver, Device device) implements Driver {
  static Driver of(Driver driver, Device device) {
    return device.kind() == DeviceKind.CPU ? driver : new DriverOnDevice(driver, device);
  }

  @Override
  public List<byte[]> keys() {
    return driver.keys();
  }

  @Override
  public Optional<TransferException> memoryFailure() {
    return driver.memoryFailure();
  }

  @Override
  public Transport.Catalogue catalogue() {
    return driver.catalogue();
  }

  @Override
  public Channel connect(List<byte[]> peerKeys, Consumer<String> onLost) {
    Channel channel = current(driver).connect(peerKeys, onLost);
    return new Channel() {
      @Override
      public Get get(
          Region region, long remoteOffset, long localOffset, long bytes, boolean probe) {
        return onDevice(current(channel).get(region, remoteOffset, localOffset, bytes, probe));
      }

      @Override
      public void close() {
        current(channel).close();
      }
    };
  }

  @Override
  public boolean progress() {
    return current(driver).progress();
  }

  @Override
  public void sleep() {
    current(driver).sleep();
  }

  @Override
  public void signal() {
    driver.signal();
  }

  @Override
  public void close() {
    current(driver).close();
  }

  private Get onDevice(Get get) {
    return new Get() {
      @Override
      public boolean isDone() {
        return current(get).isDone();
      }

      @Override
      public Protocol protocol() {
        return get.protocol();
      }

      @Override
      public void free() {
        current(get).free();
      }
    };
  }

  private <T> T current(T part) {
    device.makeCurrent();
    return part;
  }
}
