package dev.baton.engine.gpu;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.gpu.Structs.Array;
import dev.baton.engine.gpu.sampling.LogitsKernels;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Logprobs;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Queues a pass's log-probabilities, and reads their reports. The structs are in logprobs.cu. */
final class GpuLogprobs {
  private static final int REQUEST_BYTES = 24;
  private static final int ALTERNATIVE_BYTES = Integer.BYTES + Float.BYTES;
  private static final int CHOSEN_BYTES = Float.BYTES + Integer.BYTES;
  static final int REPORT_BYTES = CHOSEN_BYTES + Generation.MAX_TOP_LOGPROBS * ALTERNATIVE_BYTES;

  /** The addresses of a row of logits and of the id of the token to report on. */
  private record Request(long logits, long chosen, int alternatives) {}

  private record ScoreArguments(Array rows, Array requests) {}

  private final SampleMemory memory;
  private final LogitsKernels kernels;
  private final StructUploader uploader;

  GpuLogprobs(SampleMemory memory, LogitsKernels kernels, StructUploader uploader) {
    this.memory = memory;
    this.kernels = kernels;
    this.uploader = uploader;
  }

  static long maxRequestBytes(StageMemory memory) {
    return (long) memory.maxRows() * (REQUEST_BYTES + 2 * Integer.BYTES);
  }

  /**
   * Fills the first reports, {@code atATime} rows of logits after another.
   *
   * @param head queues the logits of the listed rows of the batch
   */
  void queueScores(List<Scoring.Target> targets, int atATime, Consumer<Array> head) {
    if (targets.isEmpty()) {
      return;
    }
    ScoreArguments sent = uploader.send(structs -> write(targets, atATime, structs));
    for (int from = 0; from < targets.size(); from += atATime) {
      int rows = Math.min(atATime, targets.size() - from);
      head.accept(new Array(sent.rows.address() + (long) from * Integer.BYTES, rows));
      kernels.logSoftmax(sent.requests.address() + (long) from * REQUEST_BYTES, rows, report(from));
    }
  }

  /** For rules that all ask for them, once their rows' picks are queued. */
  void queueForPicks(List<LogitsRules> asking, long picks, int firstReport) {
    if (asking.isEmpty()) {
      return;
    }
    List<Request> requests =
        asking.stream()
            .map(rules ->
                new Request(
                    memory.originalOf(rules),
                    picks + (long) rules.row() * Integer.BYTES,
                    requireNonNull(rules.topLogprobs())))
            .toList();
    Array sent = uploader.send(structs -> structs.array(requests, this::put));
    kernels.logSoftmax(sent.address(), sent.length(), report(firstReport));
  }

  /** From a copy of the reports on the host, with so many alternatives in each. */
  List<Logprobs> read(MemorySegment reports, int[] alternatives) {
    List<Logprobs> all = new ArrayList<>(alternatives.length);
    for (int i = 0; i < alternatives.length; i++) {
      long start = (long) i * REPORT_BYTES;
      Logprobs.Alternative[] top = new Logprobs.Alternative[available(alternatives[i])];
      for (int place = 0; place < top.length; place++) {
        long at = start + CHOSEN_BYTES + (long) place * ALTERNATIVE_BYTES;
        top[place] =
            new Logprobs.Alternative(
                reports.get(JAVA_INT, at), reports.get(JAVA_FLOAT, at + Integer.BYTES));
      }
      int rank = reports.get(JAVA_INT, start + Float.BYTES);
      all.add(new Logprobs(reports.get(JAVA_FLOAT, start), List.of(top), rank));
    }
    return all;
  }

  private ScoreArguments write(List<Scoring.Target> targets, int atATime, Structs structs) {
    Array rows = structs.array(targets, (target, out) -> out.putInt(target.row()));
    long tokens = structs.array(targets, (target, out) -> out.putInt(target.token())).address();
    List<Request> requests =
        IntStream.range(0, targets.size())
            .mapToObj(i ->
                new Request(
                    memory.logitsOf(i % atATime),
                    tokens + (long) i * Integer.BYTES,
                    targets.get(i).alternatives()))
            .toList();
    return new ScoreArguments(rows, structs.array(requests, this::put));
  }

  private void put(Request request, ByteBuffer out) {
    out.putLong(request.logits)
        .putLong(request.chosen)
        .putInt(available(request.alternatives))
        .putInt(0);
  }

  private int available(int alternatives) {
    return Math.min(alternatives, memory.vocabulary());
  }

  private long report(int index) {
    return memory.reports().address() + (long) index * REPORT_BYTES;
  }
}
