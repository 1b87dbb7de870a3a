package dev.baton.text;

import ai.djl.huggingface.tokenizers.jni.LibUtils;
import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.regex.Pattern;

/**
 * Hugging Face's own tokenizer, through DJL's JNI binding. Thread-safe.
 *
 * <p>It calls the binding itself, because DJL's wrapper also copies each token's text and span.
 */
public final class Tokenizer implements AutoCloseable {
  static {
    // Left alone, DJL reports to a cloud's metadata service and downloads native code.
    System.setProperty("OPT_OUT_TRACKING", "true");
    System.setProperty("ai.djl.offline", "true");
    System.setProperty("RUST_FLAVOR", "cpu");
  }

  private static final Pattern LONE_SURROGATE = Pattern.compile("\\p{Cs}");

  private final TokenizersLibrary library = TokenizersLibrary.LIB;
  private final long handle;

  /** Keeps {@link #close} from freeing native memory under a running call. */
  private final ReadWriteLock lock = new ReentrantReadWriteLock();

  private boolean closed;

  private Tokenizer(String json) {
    handle = library.createTokenizerFromString(json);
    // tokenizer.json may keep these from training; transformers ignores them too.
    library.disableTruncation(handle);
    library.disablePadding(handle);
  }

  public static Tokenizer open(ModelFolder folder) {
    LibUtils.checkStatus();
    Path file = folder.path().resolve("tokenizer.json");
    try {
      return new Tokenizer(Files.readString(file));
    } catch (IOException | RuntimeException e) {
      throw new ModelException("Cannot load " + file + ": " + e.getMessage(), e);
    }
  }

  /**
   * Half a surrogate pair counts as U+FFFD.
   *
   * @param addSpecial whether to add what the model expects around a text, such as a BOS
   */
  public int[] encode(String text, boolean addSpecial) {
    // One lone surrogate would make the binding misread every emoji and NUL in the text.
    String wellFormed = LONE_SURROGATE.matcher(text).replaceAll("\uFFFD");
    lock.readLock().lock();
    try {
      if (closed) {
        throw new IllegalStateException("The tokenizer is closed");
      }
      long encoding = library.encode(handle, wellFormed, addSpecial);
      try {
        return Arrays.stream(library.getTokenIds(encoding)).mapToInt(Math::toIntExact).toArray();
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
