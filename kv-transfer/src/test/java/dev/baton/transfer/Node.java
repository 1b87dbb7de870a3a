package dev.baton.transfer;

import dev.baton.device.Buffer;
import dev.baton.device.host.HostDevice;
import java.util.List;

/** A transfer on host memory in the test's own process. */
public record Node(Memory memory, Transfer transfer) implements AutoCloseable {
  public static Node owner(Provider provider) {
    Node node = open(Way.loopback(provider));
    node.memory().fill();
    return node;
  }

  public static Node reader(Provider provider, TransferPath path) {
    return open(Way.loopback(provider).withPath(path));
  }

  static Node open(TransferSettings settings) {
    return open(settings, new HostDevice().allocate(Memory.BYTES));
  }

  static Node open(TransferSettings settings, Buffer buffer) {
    return new Node(new Memory(buffer), Transfer.open(settings, buffer));
  }

  public String card() {
    return transfer.card();
  }

  public Link connect(String card) {
    return Outcomes.succeeds(transfer.connect(card));
  }

  /** Whether the link brings all of its owner's memory. */
  public boolean readsAll(Link link) {
    memory.clear(Memory.BYTES);
    Outcomes.succeeds(link.read(RangeList.of(Memory.ALL)));
    return holdsAll();
  }

  boolean holdsAll() {
    return memory.firstWrongByte(List.of(Memory.ALL)) < 0;
  }

  @Override
  public void close() {
    transfer.close();
    memory.close();
  }
}
