package dev.baton.model.hub;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A file of one commit. {@code hash} is its SHA-256 if it is in LFS, else its git blob id. */
record RemoteFile(String name, String commit, String hash, long size) {
  /** The hash and the commit become names in the cache, so they must be what they claim. */
  boolean wellFormed() {
    return ModelSource.COMMIT.matcher(commit).matches()
        && hash.matches("[0-9a-f]{40}|[0-9a-f]{64}")
        && size >= 0;
  }

  boolean matches(Path copy) throws IOException {
    boolean lfs = hash.length() == 64;
    try (InputStream in = Files.newInputStream(copy)) {
      MessageDigest digest = MessageDigest.getInstance(lfs ? "SHA-256" : "SHA-1");
      if (!lfs) {
        digest.update(("blob " + size + "\0").getBytes(StandardCharsets.US_ASCII));
      }
      in.transferTo(new DigestOutputStream(OutputStream.nullOutputStream(), digest));
      return HexFormat.of().formatHex(digest.digest()).equals(hash);
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-1 and SHA-256", e);
    }
  }
}
