package dev.baton.transfer.peer;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ProtocolException;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * How the ends of one socket prove that they know a card's secret, which neither sends. Each says
 * hello: the magic number, whether it demands TLS, and a nonce. A proof is the HMAC of the prover's
 * role and both hellos, so it cannot be replayed or reflected, and nobody between can talk the ends
 * out of TLS. A stranger costs the owner one HMAC, and never a TLS handshake.
 */
final class Challenge {
  /** "BATONKV" and the version of everything that is said on these sockets. */
  private static final long MAGIC = 0x4241544f4e4b5604L;

  private static final int HELLO_BYTES = 1 + 16;
  private static final String HMAC = "HmacSHA256";
  private static final byte READER = 'r';
  private static final byte OWNER = 'o';
  private static final SecureRandom RANDOM = new SecureRandom();

  private final Mac mac;
  private final byte[] hello = new byte[HELLO_BYTES];

  Challenge(byte[] secret) {
    RANDOM.nextBytes(hello);
    try {
      mac = Mac.getInstance(HMAC);
      mac.init(new SecretKeySpec(secret, HMAC));
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException("every Java runtime has " + HMAC, e);
    }
  }

  /** Returns whether either end demands TLS. */
  boolean asReader(Connection clear, boolean demandsTls) throws IOException {
    DataInputStream in = clear.input();
    DataOutputStream out = clear.output();
    sayHello(out, demandsTls);
    out.flush();
    byte[] owners = hearHello(in);
    if (!hears(in, proof(OWNER, hello, owners))) {
      throw new ProtocolException(
          "it refused the card, which is from another process or an earlier boot");
    }
    out.write(proof(READER, hello, owners));
    out.flush();
    return demandsTls || owners[0] != 0;
  }

  /** Returns whether either end demands TLS. */
  boolean asOwner(Connection clear, boolean demandsTls) throws IOException {
    DataInputStream in = clear.input();
    DataOutputStream out = clear.output();
    byte[] readers = hearHello(in);
    sayHello(out, demandsTls);
    out.write(proof(OWNER, readers, hello));
    out.flush();
    if (!hears(in, proof(READER, readers, hello))) {
      throw new ProtocolException("the caller does not know the card's secret");
    }
    return demandsTls || readers[0] != 0;
  }

  private void sayHello(DataOutputStream out, boolean demandsTls) throws IOException {
    hello[0] = (byte) (demandsTls ? 1 : 0);
    out.writeLong(MAGIC);
    out.write(hello);
  }

  private static byte[] hearHello(DataInputStream in) throws IOException {
    if (in.readLong() != MAGIC) {
      throw new ProtocolException("the other end is not this version of Baton");
    }
    return read(in, HELLO_BYTES);
  }

  private byte[] proof(byte role, byte[] readersHello, byte[] ownersHello) {
    mac.update(role);
    mac.update(readersHello);
    return mac.doFinal(ownersHello);
  }

  private static boolean hears(DataInputStream in, byte[] proof) throws IOException {
    return MessageDigest.isEqual(proof, read(in, proof.length));
  }

  private static byte[] read(DataInputStream in, int count) throws IOException {
    byte[] bytes = new byte[count];
    in.readFully(bytes);
    return bytes;
  }
}
