package dev.baton.protocol.trust;

import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** A file of API keys: one on each line, with blank lines and {@code #} comments between them. */
public final class KeyFile {
  /** About a thousand keys, each of which a request is compared with. */
  private static final int MAX_BYTES = 64 << 10;

  private KeyFile() {}

  /** At least one key. What it throws names the line at fault, but never shows it. */
  public static List<String> read(Path file) {
    List<String> keys = new ArrayList<>();
    List<String> lines = text(file).lines().toList();
    for (int i = 0; i < lines.size(); i++) {
      String key = lines.get(i).replaceFirst("^\uFEFF", "").replaceFirst("(^|\\s)#.*", "").strip();
      if (!key.matches("[\\p{Graph}&&[^,;\"']]*")) {
        throw refusal(
            file,
            "must hold one key on line %d, in printable ASCII without spaces, commas, semicolons or quotes"
                .formatted(i + 1));
      }
      if (!key.isEmpty()) {
        keys.add(key);
      }
    }
    if (keys.isEmpty()) {
      throw refusal(file, "holds no key");
    }
    return List.copyOf(keys);
  }

  private static String text(Path file) {
    try {
      if (!Files.isRegularFile(file)) {
        throw refusal(file, "is not a file");
      }
      if (Files.size(file) > MAX_BYTES) {
        throw refusal(file, "is larger than %d KiB".formatted(MAX_BYTES >> 10));
      }
      return Files.readString(file);
    } catch (CharacterCodingException e) {
      throw refusal(file, "must be saved as UTF-8");
    } catch (IOException e) {
      throw refusal(file, "cannot be read by this user");
    }
  }

  private static IllegalArgumentException refusal(Path file, String fault) {
    return new IllegalArgumentException("--api-key-file names %s, which %s".formatted(file, fault));
  }
}
