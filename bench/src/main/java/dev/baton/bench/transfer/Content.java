package dev.baton.bench.transfer;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.HostBuffer;
import dev.baton.device.Stream;
import dev.baton.transfer.Range;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Content in which each word names its offset, so that a misplaced or missing piece shows. */
final class Content implements AutoCloseable {
  private final Buffer memory;
  private final HostBuffer image;
  private final Stream stream;

  Content(Buffer memory) {
    this.memory = memory;
    image = memory.device().allocateStaging(memory.bytes());
    stream = memory.device().newStream();
  }

  void write() {
    MemorySegment words = image.segment();
    for (long offset = 0; offset < words.byteSize(); offset += Long.BYTES) {
      words.set(JAVA_LONG, offset, wordAt(offset));
    }
    upload();
  }

  void erase() {
    image.segment().fill((byte) 0);
    upload();
  }

  /** Throws unless the ranges hold what a peer wrote at their remote offsets. */
  void verify(List<Range> ranges) {
    MemorySegment words = image.segment();
    stream.download(memory, 0, words);
    stream.synchronize();
    for (Range range : ranges) {
      for (long i = 0; i < range.bytes(); i += Long.BYTES) {
        if (words.get(JAVA_LONG, range.localOffset() + i) != wordAt(range.remoteOffset() + i)) {
          throw new IllegalStateException("wrong bytes arrived at " + i + " in " + range);
        }
      }
    }
  }

  @Override
  public void close() {
    try (image) {
      stream.close();
    }
  }

  private void upload() {
    stream.upload(image.segment(), memory, 0);
    stream.synchronize();
  }

  private static long wordAt(long offset) {
    return (offset + 1) * 0x9E3779B97F4A7C15L;
  }
}
