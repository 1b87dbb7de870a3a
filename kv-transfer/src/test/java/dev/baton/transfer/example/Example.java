package dev.baton.transfer.example;

import dev.baton.device.HostBuffer;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.Link;
import dev.baton.transfer.Range;
import dev.baton.transfer.RangeList;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferSettings;
import java.net.InetAddress;

/** Run it once to get a card, and again with that card as its argument. */
final class Example {
  void main(String[] args) {
    var settings = TransferSettings.on(InetAddress.getLoopbackAddress());
    try (HostBuffer memory = new HostDevice().allocate(1 << 20);
        Transfer transfer = Transfer.open(settings, memory)) {
      if (args.length == 0) {
        memory.segment().setString(4096, "Hello from the owner");
        IO.println(transfer.card());
        IO.readln();
      } else {
        Link link = transfer.connect(args[0]).join();
        link.read(RangeList.of(new Range(4096, 0, 64))).join();
        IO.println(memory.segment().getString(0) + ", by the path " + link.report().path());
      }
    }
  }
}
