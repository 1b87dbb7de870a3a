package dev.baton.transfer.peer;

import java.lang.System.Logger.Level;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import javax.crypto.Cipher;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.SecretKeySpec;

/**
 * Gets AES-GCM compiled before KV needs it. The JVM uses the processor's AES instructions only from
 * its optimizing compiler, which waits for thousands of calls. With full records, that would be the
 * first few hundred megabytes at a small fraction of the rate; short records make the calls cheap.
 */
public final class CipherWarmUp {
  /** The least that takes the same way through the JDK as a full record. */
  private static final int SHORT_BYTES = 512 + 17;

  private static final int FULL_BYTES = 16 << 10;
  private static final int TAG_BYTES = 16;
  private static final int CALLS_PER_ROUND = 1000;
  private static final int MAX_ROUNDS = 30;

  /** For a full record in both directions: half a GB/s, which no JVM reaches without AES. */
  private static final Duration FAST = Duration.ofNanos(4 * FULL_BYTES);

  /** The compiler may have much else to do while a process starts. */
  private static final int PATIENCE_SECONDS = 60;

  private static final System.Logger LOG = System.getLogger(CipherWarmUp.class.getName());
  private static final AtomicBoolean STARTED = new AtomicBoolean();
  private static final CompletableFuture<Void> EXERCISED = new CompletableFuture<>();

  private final Cipher cipher = Cipher.getInstance("AES/GCM/NoPadding");
  private final SecretKeySpec key = new SecretKeySpec(new byte[16], "AES");
  private final ByteBuffer nonce = ByteBuffer.allocate(12);
  private final byte[] record = new byte[FULL_BYTES + TAG_BYTES];

  private CipherWarmUp() throws GeneralSecurityException {}

  /** It runs once in a process, in the background. The result completes within about a second. */
  public static CompletableFuture<Void> start() {
    if (STARTED.compareAndSet(false, true)) {
      Thread.ofPlatform().name("cipher-warm-up").daemon().start(CipherWarmUp::run);
    }
    return EXERCISED.copy();
  }

  private static void run() {
    try {
      CipherWarmUp warmUp = new CipherWarmUp();
      warmUp.exercise();
      EXERCISED.complete(null);
      warmUp.warnIfItStaysSlow();
    } catch (GeneralSecurityException e) {
      LOG.log(Level.WARNING, "This Java runtime cannot run AES-GCM", e);
    } finally {
      EXERCISED.complete(null);
    }
  }

  private void exercise() throws GeneralSecurityException {
    for (int round = 0; round < MAX_ROUNDS && !isFast(); round++) {
      for (int call = 0; call < CALLS_PER_ROUND; call++) {
        sealAndOpen(SHORT_BYTES);
      }
    }
  }

  private void warnIfItStaysSlow() throws GeneralSecurityException {
    for (int second = 0; !isFast(); second++) {
      if (second == PATIENCE_SECONDS) {
        LOG.log(
            Level.WARNING,
            "AES-GCM is slow in this process, and so is encrypted KV over a socket. Run Java without"
                + " -XX:TieredStopAtLevel, on a processor with AES instructions.");
        return;
      }
      LockSupport.parkNanos(Duration.ofSeconds(1).toNanos());
    }
  }

  /** One quick try of several is proof, however busy the host is. */
  private boolean isFast() throws GeneralSecurityException {
    for (int attempt = 0; attempt < 4; attempt++) {
      long start = System.nanoTime();
      sealAndOpen(FULL_BYTES);
      if (System.nanoTime() - start < FAST.toNanos()) {
        return true;
      }
    }
    return false;
  }

  /** In place and on the heap, as TLS does it. */
  private void sealAndOpen(int bytes) throws GeneralSecurityException {
    nonce.putLong(0, nonce.getLong(0) + 1);
    GCMParameterSpec parameters = new GCMParameterSpec(TAG_BYTES * Byte.SIZE, nonce.array());
    cipher.init(Cipher.ENCRYPT_MODE, key, parameters);
    cipher.doFinal(ByteBuffer.wrap(record, 0, bytes), ByteBuffer.wrap(record));
    cipher.init(Cipher.DECRYPT_MODE, key, parameters);
    cipher.doFinal(ByteBuffer.wrap(record, 0, bytes + TAG_BYTES), ByteBuffer.wrap(record));
  }
}
