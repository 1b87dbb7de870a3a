package dev.baton.transfer.staged;

import dev.baton.device.Buffer;
import dev.baton.transfer.peer.Listener;
import java.io.IOException;
import java.nio.channels.SocketChannel;

/** The owner's side of the staged path. */
public record StagedSender(Buffer memory) implements Listener.Service {
  @Override
  public void serve(SocketChannel channel) throws IOException {
    // A lifeline never asks for anything, and so never costs a staging buffer.
    Request request = Request.read(channel);
    try (Stage stage = new Stage(memory)) {
      while (request.fits(memory.bytes())) {
        stage.send(request.offset(), request.bytes(), channel);
        request = Request.read(channel);
      }
    }
    throw new IOException(request + " is out of bounds");
  }
}
