package dev.baton.protocol.trust;

import static dev.baton.protocol.trust.LoopbackProof.CHALLENGE_BYTES;
import static dev.baton.protocol.trust.LoopbackProof.PROOF_BYTES;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.Socket;
import java.nio.ByteBuffer;

/** Gives the {@link LoopbackProof} on a blocking socket, and takes the other end's on trust. */
public final class SocketProof {
  private SocketProof() {}

  public static void asNode(Socket socket, Trust trust) throws IOException {
    byte[] clients = receive(socket, CHALLENGE_BYTES, 0);
    byte[] own = LoopbackProof.newChallenge();
    LoopbackProof proof =
        new LoopbackProof(
            trust.token(),
            socket.getRemoteSocketAddress(),
            clients,
            socket.getLocalSocketAddress(),
            own);
    send(socket, own, proof.ofNode());
    receive(socket, 0, PROOF_BYTES);
  }

  public static void asClient(Socket socket, Trust trust) throws IOException {
    byte[] own = LoopbackProof.newChallenge();
    send(socket, own, new byte[0]);
    byte[] nodes = receive(socket, CHALLENGE_BYTES, PROOF_BYTES);
    LoopbackProof proof =
        new LoopbackProof(
            trust.token(),
            socket.getLocalSocketAddress(),
            own,
            socket.getRemoteSocketAddress(),
            nodes);
    send(socket, new byte[0], proof.ofClient());
  }

  private static void send(Socket socket, byte[] challenge, byte[] proof) throws IOException {
    ByteBuffer message = ByteBuffer.allocate(1 + challenge.length + proof.length);
    socket
        .getOutputStream()
        .write(message.put(LoopbackProof.MARK).put(challenge).put(proof).array());
  }

  private static byte[] receive(Socket socket, int challengeBytes, int proofBytes)
      throws IOException {
    DataInputStream in = new DataInputStream(socket.getInputStream());
    byte[] challenge = new byte[challengeBytes];
    in.readByte();
    in.readFully(challenge);
    in.readFully(new byte[proofBytes]);
    return challenge;
  }
}
