package dev.baton.bench.transfer;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceKind;
import dev.baton.transfer.Encryption;
import dev.baton.transfer.Link;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import java.net.InetAddress;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads through the library's public interface, as a node does. */
final class BatonMover implements Mover {
  private final Transfer transfer;
  private final boolean spins;
  private @Nullable Link link;

  BatonMover(Buffer memory, Provider provider, TransferPath path) {
    this(memory, provider, path, Encryption.BEYOND_LOOPBACK);
  }

  BatonMover(Buffer memory, Provider provider, TransferPath path, Encryption encryption) {
    var settings = TransferSettings.on(InetAddress.getLoopbackAddress()).withEncryption(encryption);
    transfer = Transfer.open(settings.withProvider(provider).withPath(path), memory);
    // Every baseline polls for its copy. On the host that would take a core from the copy itself.
    spins = memory.device().kind() != DeviceKind.CPU;
  }

  @Override
  public String card() {
    return transfer.card();
  }

  @Override
  public String connect(String peerCard) {
    link = transfer.connect(peerCard).join();
    return link.report().transport() + (link.report().encrypted() ? " with TLS" : "");
  }

  @Override
  public Runnable prepare(List<Range> ranges) {
    Link open = Objects.requireNonNull(link);
    RangeList list = RangeList.of(ranges);
    return () -> {
      CompletableFuture<Void> read = open.read(list);
      while (spins && !read.isDone()) {
        Thread.onSpinWait();
      }
      read.join();
    };
  }

  @Override
  public void close() {
    transfer.close();
  }
}
