package dev.baton.text;

import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import java.util.Arrays;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.LongFunction;

/**
 * Hugging Face's own tokenizer, through DJL's JNI binding. Thread-safe. A call takes hundreds of
 * bytes of native memory for each byte of text, so texts must be short.
 *
 * <p>It calls the binding itself, because DJL's wrapper also copies each token's text and span.
 */
final class NativeTokenizer implements AutoCloseable {
  /** A longer text may take 100 MB. Only a run that cannot be cut makes a piece so long. */
  private static final int MAX_SHORT_LENGTH = 1 << 15;

  /** Longer texts take turns, so that their memory does not grow with the number of threads. */
  static final ReentrantLock LONG_TEXT_TURN = new ReentrantLock(true);

  private final TokenizersLibrary library = NativeLibrary.get();
  private final long handle;
  private final boolean composes;

  /** Keeps {@link #close} from freeing native memory under a running call. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private boolean closed;

  NativeTokenizer(TokenizerJson file) {
    handle = library.createTokenizerFromString(file.json());
    composes = file.composes();
  }

  boolean composes() {
    return composes;
  }

  int[] ids(String text, boolean addSpecial) {
    return encode(text, addSpecial, this::idsOf);
  }

  Encoding locate(String text) {
    return encode(
        text,
        false,
        it -> new Encoding(text, idsOf(it), library.getWordIds(it), library.getTokenCharSpans(it)));
  }

  private int[] idsOf(long encoding) {
    return Arrays.stream(library.getTokenIds(encoding)).mapToInt(Math::toIntExact).toArray();
  }

  private <T> T encode(String text, boolean addSpecial, LongFunction<T> reader) {
    if (text.length() <= MAX_SHORT_LENGTH) {
      return encodeNow(text, addSpecial, reader);
    }
    LONG_TEXT_TURN.lock();
    try {
      return encodeNow(text, addSpecial, reader);
    } finally {
      LONG_TEXT_TURN.unlock();
    }
  }

  private <T> T encodeNow(String text, boolean addSpecial, LongFunction<T> reader) {
    // One lone surrogate would make the binding misread every emoji and NUL in the text.
    String wellFormed = Characters.wellFormed(text);
    lock.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException("The tokenizer is closed");
      }
      long encoding = library.encode(handle, wellFormed, addSpecial);
      try {
        return reader.apply(encoding);
      } finally {
        library.deleteEncoding(encoding);
      }
    } finally {
      lock.readLock().unlock();
    }
  }

  @Override
  public void close() {
    lock.writeLock().lock();
    try {
      if (!closed) {
        closed = true;
        library.deleteTokenizer(handle);
      }
    } finally {
      lock.writeLock().unlock();
    }
  }
}
