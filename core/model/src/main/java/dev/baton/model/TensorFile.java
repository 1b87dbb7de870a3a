package dev.baton.model;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;

/**
 * The data of an open weight file. It is read and never mapped: a mapping, a private one too, shows
 * later writes to the file, and faults once the file is cut short.
 *
 * @param stamp from before the file was opened
 */
record TensorFile(FileStamp stamp, Reader reader) {
  /** Many threads may read at once. */
  interface Reader {
    /** Fills the target with the data from {@code offset} on, which lies within one tensor. */
    void read(long offset, ByteBuffer target) throws IOException;
  }

  static <T extends Closeable> T closeWith(Arena arena, T file) {
    MemorySegment _ =
        MemorySegment.NULL.reinterpret(
            arena,
            _ -> {
              try {
                file.close();
              } catch (IOException e) {
                throw new UncheckedIOException(e);
              }
            });
    return file;
  }

  void read(long offset, ByteBuffer target) {
    try {
      reader.read(offset, target);
    } catch (IOException e) {
      stamp.requireUnchanged();
      throw new ModelException("Cannot read " + stamp.path() + ": " + e, e);
    }
    stamp.requireUnchanged();
  }
}
