package dev.baton.transfer.peer;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.host.Place;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What an owner tells a reader who knows its secret.
 *
 * @param busId of its GPU; empty for host memory
 * @param bytes of its memory
 * @param slotBytes of each slot in its ring
 * @param mapped its memory and its probe, to map
 * @param ring its ring, to map
 * @param direct its memory and its probe, to read one-sidedly
 * @param directRing its ring, to read one-sidedly
 */
public record Greeting(
    DeviceKind kind,
    String busId,
    Place place,
    long bytes,
    Pattern probe,
    int slotBytes,
    Offer mapped,
    Offer ring,
    Offer direct,
    Offer directRing) {

  /** Far above any worker's address, which is the longest of the keys. */
  private static final int MAX_KEY_BYTES = 1 << 20;

  /** The known bytes at the start of the probe region. */
  public record Pattern(long seed, int bytes) {}

  void write(DataOutputStream out) throws IOException {
    out.writeUTF(kind.name());
    out.writeUTF(busId);
    write(out, place);
    out.writeLong(bytes);
    out.writeLong(probe.seed());
    out.writeInt(probe.bytes());
    out.writeInt(slotBytes);
    for (Offer offer : List.of(mapped, ring, direct, directRing)) {
      write(out, offer);
    }
  }

  static Greeting read(DataInputStream in) throws IOException {
    Greeting greeting =
        new Greeting(
            Handshake.constant(DeviceKind.class, in.readUTF()),
            in.readUTF(),
            readPlace(in),
            in.readLong(),
            new Pattern(in.readLong(), in.readInt()),
            in.readInt(),
            readOffer(in),
            readOffer(in),
            readOffer(in),
            readOffer(in));
    if (greeting.bytes < 1 || greeting.probe.bytes() < 1 || greeting.slotBytes < 1) {
      throw new ProtocolException("its greeting gives a size that is not positive");
    }
    return greeting;
  }

  private static void write(DataOutputStream out, Place place) throws IOException {
    out.writeShort(place.ucxOptions().size());
    for (Map.Entry<String, String> option : place.ucxOptions().entrySet()) {
      out.writeUTF(option.getKey());
      out.writeUTF(option.getValue());
    }
    out.writeUTF(place.boot());
    out.writeUTF(place.pidNamespace());
    out.writeBoolean(place.rdma());
    out.writeBoolean(place.gpuDirect());
  }

  private static Place readPlace(DataInputStream in) throws IOException {
    Map<String, String> options = new TreeMap<>();
    for (int left = in.readUnsignedShort(); left > 0; left--) {
      options.put(in.readUTF(), in.readUTF());
    }
    return new Place(in.readUTF(), in.readUTF(), options, in.readBoolean(), in.readBoolean());
  }

  private static void write(DataOutputStream out, Offer offer) throws IOException {
    out.writeBoolean(offer instanceof Offer.Keys);
    switch (offer) {
      case Offer.Keys(String issuer, List<byte[]> keys) -> {
        out.writeUTF(issuer);
        out.writeByte(keys.size());
        for (byte[] key : keys) {
          out.writeInt(key.length);
          out.write(key);
        }
      }
      case Offer.None(Fault fault, String reason) -> {
        out.writeUTF(fault.name());
        out.writeUTF(reason);
      }
    }
  }

  private static Offer readOffer(DataInputStream in) throws IOException {
    if (!in.readBoolean()) {
      return new Offer.None(Handshake.constant(Fault.class, in.readUTF()), in.readUTF());
    }
    String issuer = in.readUTF();
    List<byte[]> keys = new ArrayList<>();
    for (int left = in.readUnsignedByte(); left > 0; left--) {
      int length = in.readInt();
      if (length < 0 || length > MAX_KEY_BYTES) {
        throw new ProtocolException("its greeting has a key of " + length + " bytes");
      }
      byte[] key = new byte[length];
      in.readFully(key);
      keys.add(key);
    }
    return new Offer.Keys(issuer, keys);
  }
}
