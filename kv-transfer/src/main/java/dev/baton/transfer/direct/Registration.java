package dev.baton.transfer.direct;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Diagnosis;
import dev.baton.transfer.read.Region;
import dev.baton.transfer.read.Regions;
import java.util.Optional;
import java.util.function.BiConsumer;

/**
 * Registers a driver's regions. The ring is small and on the host, so an RDMA card often takes it
 * where it refuses the memory, and staged reads need no more.
 */
public final class Registration {
  private Registration() {}

  /**
   * Registers them in their order, up to the first that fails.
   *
   * @return why only the ring can be read, if that is so
   * @throws TransferException if not even the ring can
   */
  public static Optional<TransferException> of(
      Regions regions, BiConsumer<Region, Buffer> register) {
    for (Region region : Region.values()) {
      try {
        register.accept(region, regions.get(region));
      } catch (RuntimeException e) {
        TransferException failure = explain(regions, region, e);
        if (region == Region.RING) {
          throw failure;
        }
        return Optional.of(failure);
      }
    }
    return Optional.empty();
  }

  private static TransferException explain(Regions regions, Region region, RuntimeException cause) {
    if (cause instanceof TransferException known && known.fault() == Fault.NO_LIBRARY) {
      return known;
    }
    DeviceKind kind = regions.get(region).device().kind();
    long bytes = regions.memory().bytes() + regions.probe().bytes() + regions.ring().bytes();
    String cure =
        kind == DeviceKind.CPU
            ? "with an RDMA card, ulimit -l must allow %s MiB"
                .formatted(Math.ceilDiv(bytes, 1 << 20))
            : "UCX needs its module for that GPU, and an RDMA card needs "
                + Diagnosis.gpuDirectDrivers(kind);
    return new TransferException(
        kind == DeviceKind.CPU ? Fault.NO_LIBRARY : Fault.NO_GPU_DIRECT,
        "%s memory could not be registered (%s); %s".formatted(kind, cause.getMessage(), cure),
        cause);
  }
}
