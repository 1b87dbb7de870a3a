package dev.baton.transfer.mapped;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.HostBuffer;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.host.Diagnosis;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.host.Transport;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.peer.Session;
import dev.baton.transfer.read.Carrier;
import dev.baton.transfer.read.Regions;
import dev.baton.transfer.read.Route;
import dev.baton.transfer.read.SignalPool;
import java.util.Arrays;

/**
 * Offers this process's buffers for mapping, and maps its peers'. The mappings are Baton's own, not
 * UCX's, which unmaps a peer's memory with any endpoint to it and cannot map ordinary host memory.
 */
public record MappedCarrier(Provider provider, Regions regions, SignalPool signals, Place place)
    implements Carrier {
  public static final String SOCKET_ONLY =
      "the provider is socket, which has no faster path; use ucx";

  public Offer memoryOffer() {
    return offer(regions.memory(), regions.probe());
  }

  public Offer ringOffer() {
    return offer(regions.ring());
  }

  @Override
  public TransferPath path() {
    return TransferPath.MAPPED;
  }

  @Override
  public Route open(Session peer) {
    Greeting greeting = peer.greeting();
    Device device = regions.device();
    if (greeting.kind() != device.kind()) {
      throw Diagnosis.otherDeviceKind(device.kind(), greeting.kind());
    }
    Buffer memory = map(device, greeting, greeting.mapped(), 0, greeting.bytes());
    try {
      Buffer probe = map(device, greeting, greeting.mapped(), 1, greeting.probe().bytes());
      MappedReader reader = new MappedReader(memory, probe, greeting, regions, signals);
      peer.start("transfer-mapped", reader);
      return reader.route(transport(device.kind()));
    } catch (RuntimeException e) {
      memory.close();
      throw e;
    }
  }

  /** The first bytes of the peer's ring. */
  public HostBuffer mapRing(Greeting greeting, long bytes) {
    return (HostBuffer) map(regions.ring().device(), greeting, greeting.ring(), 0, bytes);
  }

  public static String transport(DeviceKind kind) {
    return kind == DeviceKind.CPU ? "shm" : Transport.onOneHost(kind);
  }

  private Buffer map(Device device, Greeting greeting, Offer offer, int index, long bytes) {
    if (provider == Provider.SOCKET) {
      throw new TransferException(Fault.PROVIDER, SOCKET_ONLY);
    }
    Diagnosis diagnosis = new Diagnosis(place, greeting.place());
    diagnosis
        .barToMapping(transport(device.kind()))
        .ifPresent(bar -> {
          throw bar;
        });
    try {
      return device.map(offer.accept().keys().get(index), bytes);
    } catch (DeviceException e) {
      throw diagnosis.ofMapping(device.kind(), e);
    }
  }

  private Offer offer(Buffer... buffers) {
    if (provider == Provider.SOCKET) {
      return new Offer.None(Fault.PROVIDER, SOCKET_ONLY);
    }
    try {
      return new Offer.Keys(
          transport(buffers[0].device().kind()),
          Arrays.stream(buffers).map(Buffer::export).toList());
    } catch (DeviceException e) {
      return new Offer.None(
          Fault.PATH_FAILED,
          "%s; sharing needs %s, and memory from Device.allocate"
              .formatted(e.getMessage(), needsOfSharing(buffers[0].device().kind())));
    }
  }

  private static String needsOfSharing(DeviceKind kind) {
    return switch (kind) {
      case CPU -> "Linux with memfd_create and /proc";
      case CUDA -> "a driver with CUDA IPC";
      case ROCM ->
          "a driver with HIP IPC (try HSA_ENABLE_IPC_MODE_LEGACY=0, or 1 if the driver lacks dma-buf)";
    };
  }
}
