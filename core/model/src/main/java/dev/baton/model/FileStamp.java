package dev.baton.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/**
 * A file's size and time of modification. Taken before a read and checked after it, it shows that
 * what was read is not half of one version and half of another.
 *
 * @param modified null if there is no such file
 */
record FileStamp(Path path, long size, @Nullable FileTime modified) {
  static FileStamp of(Path path) {
    try {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new FileStamp(path, file.size(), file.lastModifiedTime());
    } catch (IOException _) {
      return new FileStamp(path, 0, null); // Whoever reads the file reports the cause.
    }
  }

  void requireUnchanged() {
    if (!equals(of(path))) {
      throw changed();
    }
  }

  ModelException changed() {
    return new ModelException(
        path + " changed while it was being loaded; start again once nothing writes to it");
  }
}
