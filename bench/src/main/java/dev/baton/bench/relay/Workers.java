package dev.baton.bench.relay;

import java.io.IOException;
import java.net.URI;
import java.util.List;

/** Two instant workers of each role, so that a router has a choice to make. */
public final class Workers implements AutoCloseable {
  private final List<InstantWorker> prefill =
      List.of(new InstantWorker(true), new InstantWorker(true));
  private final List<InstantWorker> decode =
      List.of(new InstantWorker(false), new InstantWorker(false));

  Workers() throws IOException {}

  public List<URI> prefillUrls() {
    return prefill.stream().map(InstantWorker::url).toList();
  }

  public List<URI> decodeUrls() {
    return decode.stream().map(InstantWorker::url).toList();
  }

  long prefilled() {
    return prefill.stream().mapToLong(InstantWorker::served).sum();
  }

  @Override
  public void close() throws IOException {
    for (List<InstantWorker> role : List.of(prefill, decode)) {
      for (InstantWorker worker : role) {
        worker.close();
      }
    }
  }
}
