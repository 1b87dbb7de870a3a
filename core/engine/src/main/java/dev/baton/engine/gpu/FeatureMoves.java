package dev.baton.engine.gpu;

import dev.baton.device.Buffer;
import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.Slice;
import dev.baton.engine.draft.Progress;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Objects;

/**
 * Moves features among the model's last pass, the blocks, and the rows of the head's residual
 * stream. The stream must have finished one call's work before the next.
 */
final class FeatureMoves {
  private static final int MOVE_BYTES = 2 * Long.BYTES;

  private final EagleLayout layout;
  private final Buffer saved;
  private final EagleKernels kernels;
  private final Stream stream;
  private final MemorySegment staging;
  private final ByteBuffer out;

  /** {@code saved} has a feature for each block, and {@code staging} holds {@link #maxBytes}. */
  FeatureMoves(
      EagleLayout layout,
      Buffer saved,
      EagleKernels kernels,
      Stream stream,
      MemorySegment staging) {
    this.layout = layout;
    this.saved = saved;
    this.kernels = kernels;
    this.stream = stream;
    this.staging = staging;
    out = staging.asByteBuffer().order(ByteOrder.nativeOrder());
  }

  /** A position's feature may be both loaded and saved. */
  static long maxBytes(BackendSettings settings) {
    return 2L * settings.maxBatchTokens() * MOVE_BYTES;
  }

  /** Gives each entry, of one position, the feature that its block has been left. */
  void load(List<Slice> entries) {
    out.clear();
    entries.forEach(entry -> putLoad(savedAt(entry.from() - 1, entry)));
    send(entries.size());
  }

  /** Gives each position the feature of the one before it, and each block that of its last. */
  void loadAndSave(List<Progress> batch) {
    out.clear();
    for (Progress progress : batch) {
      Slice kept = progress.kept();
      putLoad(savedAt(kept.from() - 1, kept));
      for (int at = kept.from() + 1; at < kept.to(); at++) {
        putLoad(fusedAt(at - 1, progress));
      }
    }
    int loads = count();
    for (Progress progress : batch) {
      Slice kept = progress.kept();
      for (int at = kept.from(); at < kept.to(); at++) {
        if (at + 1 == kept.to() || (at + 1) % layout.blockSize() == 0) {
          out.putLong(fusedAt(at, progress)).putLong(savedAt(at, kept));
        }
      }
    }
    send(loads);
    // In a launch of their own, since they overwrite what the loads read.
    kernels.move(stream, layout.moves().address() + (long) loads * MOVE_BYTES, count() - loads);
  }

  private void putLoad(long source) {
    long row = layout.plan().memory().residual().address() + count() * layout.featureBytes();
    out.putLong(source).putLong(row);
  }

  /** Uploads all the moves, and makes the first so many. */
  private void send(int loads) {
    stream.upload(
        staging.asSlice(0, out.position()), layout.moves().buffer(), layout.moves().offset());
    kernels.move(stream, layout.moves().address(), loads);
  }

  private int count() {
    return out.position() / MOVE_BYTES;
  }

  private long fusedAt(int position, Progress progress) {
    int row = progress.firstRow() + position - progress.kept().from();
    return layout.features().address() + row * layout.featureBytes();
  }

  /** Right only while the position is the last computed in its block. Null before position 0. */
  private long savedAt(int position, Slice slice) {
    if (position < 0) {
      return 0;
    }
    long offset = slice.table(0)[position / layout.blockSize()] * layout.featureBytes();
    return saved.address() + Objects.checkIndex(offset, saved.bytes());
  }
}
