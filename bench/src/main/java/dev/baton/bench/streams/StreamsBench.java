package dev.baton.bench.streams;

import dev.baton.bench.Report;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;

/**
 * The memory that a router needs for streams that are all open at once. No node sends a second
 * token until every client has its first, and then all send as fast as the router reads.
 */
public final class StreamsBench {
  public static final int STREAMS = 2000;

  private static final Audience.Ask ASK = new Audience.Ask(Api.CHAT, 750, 256);

  private final int streams;
  private final CountDownLatch go = new CountDownLatch(1);

  private StreamsBench(int streams) {
    this.streams = streams;
  }

  /**
   * Throws unless every answer arrives whole.
   *
   * @param launch of a router for this model, on a free port, in front of these decode nodes
   */
  public static Report run(
      ModelFolder model, int streams, Function<List<URI>, ProcessBuilder> launch)
      throws IOException, InterruptedException {
    StreamsBench bench = new StreamsBench(streams);
    List<InstantNode> nodes = new ArrayList<>();
    try {
      // Twice the room that is needed, so that no stream queues.
      while (nodes.size() * InstantNode.MAX_SEQUENCES < 2 * streams) {
        nodes.add(new InstantNode(model, bench.go));
      }
      try (RouterProcess router =
          new RouterProcess(launch.apply(nodes.stream().map(InstantNode::url).toList()))) {
        return bench.measure(router, router.awaitReady(nodes.size()));
      }
    } finally {
      bench.go.countDown();
      nodes.forEach(InstantNode::close);
    }
  }

  private Report measure(RouterProcess router, URI url) throws IOException, InterruptedException {
    try (Audience audience = new Audience(streams, ASK)) {
      audience.begin(url);
      long start = System.nanoTime();
      go.countDown();
      audience.finish();
      return report(router, (System.nanoTime() - start) / 1e9);
    } catch (ExecutionException | TimeoutException e) {
      throw router.process.failure("the router has lost a stream (" + e.getMessage() + ")");
    }
  }

  private Report report(RouterProcess router, double seconds) throws IOException {
    List<Report.Row> rows = new ArrayList<>();
    rows.add(new Report.Row("streams open at once", streams, "", "every answer arrived whole"));
    rows.add(
        new Report.Row(
            "heap with them",
            router.peakKeptMib(),
            "MiB",
            "the most after any collection; its limit is " + router.heapLimit()));
    router
        .process
        .peakResidentMib()
        .ifPresent(mib ->
            rows.add(new Report.Row("resident with them", mib, "MiB", "the process's peak")));
    rows.add(
        new Report.Row(
            "relayed",
            streams * (ASK.answerTokens() - 1.0) / seconds,
            "tokens/s",
            "with the nodes and clients on the same cores"));
    return new Report(
        "chats of %d words in and %d tokens out".formatted(ASK.promptWords(), ASK.answerTokens()),
        rows);
  }
}
