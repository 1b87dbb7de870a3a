package dev.baton.transfer;

import static dev.baton.transfer.Outcomes.succeeds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.TestInstance;

/** An owner in another process that a class's tests share, and a fresh reader here for each. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoProcesses {
  /** Larger than the owner's, so that each side's bound is tested alone. */
  static final int LOCAL_BYTES = Memory.BYTES + 4096;

  final Provider provider;
  final Way way;
  final DeviceKind kind;
  @AutoClose Peer owner;
  @AutoClose private Device device;
  Memory memory;
  Transfer transfer;

  TwoProcesses(Provider provider, Way way, DeviceKind kind) {
    this.provider = provider;
    this.way = way;
    this.kind = kind;
  }

  @BeforeAll
  void startOwner() throws IOException {
    Needs.device(kind);
    Needs.library(provider);
    owner = startPeer();
    device = Devices.open(kind, 0);
  }

  @BeforeEach
  void open() {
    memory = new Memory(device.allocate(LOCAL_BYTES));
    memory.clear(LOCAL_BYTES);
    transfer = Transfer.open(settings(), memory.buffer());
  }

  @AfterEach
  void close() {
    transfer.close();
    memory.close();
    assertThat(transfer.status().signals().inUse()).as("signals left in use").isZero();
  }

  TransferSettings settings() {
    return Way.loopback(provider).withPath(way.path);
  }

  void reopen(TransferSettings settings) {
    transfer.close();
    transfer = Transfer.open(settings, memory.buffer());
  }

  Launch launch() {
    return new Launch(provider).on(kind).forcing(way.path).environment(way.environment(kind));
  }

  Peer startPeer() throws IOException {
    return launch().start();
  }

  Link connect(Peer peer) {
    Link link = succeeds(transfer.connect(peer.card()));
    assertOnItsWay(link);
    return link;
  }

  void assertOnItsWay(Link link) {
    assertThat(link.report().transport()).as("%s", link.report()).isEqualTo(way.transport(kind));
  }

  void assertHoldsOnly(List<Range> ranges) {
    assertThat(memory.firstWrongByte(ranges)).as("the first wrong byte").isEqualTo(-1);
  }
}
