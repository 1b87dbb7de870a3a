package dev.baton.model;

import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** A digest over a sequence of fields. */
final class Sha256 {
  private final MessageDigest digest;

  Sha256() {
    try {
      digest = MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JDK has SHA-256", e);
    }
  }

  void add(Object field) {
    digest.update(field.toString().getBytes(StandardCharsets.UTF_8));
    digest.update((byte) 0xff); // Never occurs in UTF-8.
  }

  String hex() {
    return HexFormat.of().formatHex(digest.digest());
  }
}
