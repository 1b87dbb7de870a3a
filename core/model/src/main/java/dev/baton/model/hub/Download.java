package dev.baton.model.hub;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.RandomAccessFile;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;

/** One blob's way into the cache: fetched by one process, resumed, and verified before it shows. */
final class Download {
  /** Tries in a row that get no further than an earlier one. */
  private static final int MAX_FRUITLESS_TRIES = 3;

  private static final Duration PAUSE = Duration.ofMillis(500);

  /** Outlasts another process's timeouts and its hashing of a large shard. */
  private static final Duration MAX_IDLE_WAIT = Duration.ofMinutes(20);

  /** A file lock belongs to the whole process, so its threads must take turns by other means. */
  private static final Object ONE_THREAD = new Object();

  private final HubClient client;
  private final RemoteFile file;
  private final Path blob;
  private final Path partial;
  private final Path lock;
  private final Hub.Progress progress;

  Download(HubClient client, RepositoryCache cache, RemoteFile file, Hub.Progress progress) {
    this.client = client;
    this.file = file;
    this.progress = progress;
    blob = cache.blob(file);
    partial = cache.partial(file);
    lock = cache.lock(file);
  }

  void run() throws IOException {
    if (Files.exists(blob)) {
      return;
    }
    Files.createDirectories(blob.resolveSibling(""));
    Files.createDirectories(lock.resolveSibling(""));
    synchronized (ONE_THREAD) {
      try (FileChannel held = FileChannel.open(lock, CREATE, WRITE)) {
        acquire(held);
        if (!Files.exists(blob)) {
          fetchVerified();
        }
      }
    }
    progress.update(file.name(), file.size(), file.size());
  }

  /** Shows the progress of whichever process holds the lock. */
  private void acquire(FileChannel channel) throws IOException {
    Duration idle = Duration.ZERO;
    for (long seen = 0; channel.tryLock() == null; pause()) {
      long size = stored();
      idle = size == seen ? idle.plus(PAUSE) : Duration.ZERO;
      seen = size;
      if (idle.compareTo(MAX_IDLE_WAIT) > 0) {
        throw new IOException("another process holds " + lock + " and makes no progress");
      }
      report(size);
    }
  }

  private void fetchVerified() throws IOException {
    boolean resumed = stored() > 0;
    fill();
    if (file.matches(partial)) {
      Files.move(partial, blob, StandardCopyOption.ATOMIC_MOVE);
      return;
    }
    Files.delete(partial);
    if (!resumed) {
      throw new IOException(file.name() + " arrived damaged: its hash is not " + file.hash());
    }
    fetchVerified(); // What an earlier run left may have been at fault.
  }

  private void fill() throws IOException {
    try (RandomAccessFile out = new RandomAccessFile(partial.toFile(), "rw")) {
      long furthest = out.length();
      for (int fruitless = 0; out.length() < file.size(); ) {
        try {
          append(out);
        } catch (HubFailure lastWord) {
          throw lastWord;
        } catch (IOException e) {
          if (out.length() > furthest) {
            furthest = out.length();
            fruitless = 0;
          } else if (++fruitless < MAX_FRUITLESS_TRIES) {
            pause();
          } else {
            throw new IOException(
                "%s stopped at %,d of %,d bytes, where the next start resumes (%s)"
                    .formatted(file.name(), out.length(), file.size(), e.getMessage()),
                e);
          }
        }
      }
      out.getFD().sync();
    }
  }

  private void append(RandomAccessFile out) throws IOException {
    HubClient.Body body = client.read(file, out.length());
    try (InputStream in = body.bytes()) {
      out.setLength(body.start());
      out.seek(body.start());
      byte[] buffer = new byte[1 << 18];
      for (long done = body.start(); done < file.size(); ) {
        report(done);
        int count = in.read(buffer);
        if (count < 0) {
          throw new EOFException("the connection closed early");
        }
        out.write(buffer, 0, count);
        done += count;
      }
    }
  }

  private void report(long done) {
    if (done < file.size()) {
      progress.update(file.name(), done, file.size());
    }
  }

  /** Zero when there is no partial file. */
  private long stored() {
    return partial.toFile().length();
  }

  private static void pause() throws InterruptedIOException {
    ((Backoff.Sleeper) Thread::sleep).pause(PAUSE);
  }
}
