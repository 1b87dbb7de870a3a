package dev.baton.transfer;

import org.junit.jupiter.api.Test;

class StagedPathTest extends PathContract {
  StagedPathTest() {
    super(Provider.SOCKET, TransferPath.STAGED, "socket");
  }

  @Test
  void connectingToAFrozenPeerFailsAtADeadline() throws Exception {
    try (Peer frozen = new Peer(Provider.SOCKET)) {
      frozen.freeze();

      assertFails(transfer.connect(frozen.card()), "timed out");
    }
  }
}
