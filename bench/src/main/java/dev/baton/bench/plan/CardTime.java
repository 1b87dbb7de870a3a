package dev.baton.bench.plan;

import dev.baton.bench.load.Load;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.cost.StepTimes;
import java.util.stream.IntStream;

/**
 * The seconds of a card that one request takes, if prompts and answers each run in full batches of
 * their own. It is calculated, and knows no queue.
 */
public record CardTime(double promptSeconds, double answerSeconds) {
  public static CardTime of(NodeProfile node, int input, int output, double gapMillis) {
    StepTimes times = node.times();
    NodeProfile.Sizes sizes = node.sizes();
    int context = input + output / 2;
    long room = Math.min(sizes.maxNumSeqs(), (long) sizes.kvBlocks() * sizes.blockSize() / context);
    int batch =
        IntStream.rangeClosed(2, (int) room)
            .takeWhile(rows -> times.stepMillis(rows, (long) rows * context) <= gapMillis)
            .max()
            .orElse(1);
    int cap = sizes.maxNumBatchedTokens();
    return new CardTime(
        (times.rowsMillis(cap, 0) * input / cap + times.chunkAttentionMillis(0, input)) / 1e3,
        output * times.stepMillis(batch, (long) batch * context) / batch / 1e3);
  }

  /** Of a request with the load's mean lengths. */
  static CardTime of(NodeProfile node, Load load, double gapMillis) {
    int count = load.requests().size();
    return of(
        node, (int) (load.inputTokens() / count), (int) (load.outputTokens() / count), gapMillis);
  }

  public double seconds() {
    return promptSeconds + answerSeconds;
  }

  /** The requests a second that would keep the layout's busier role always at work. */
  double capacity(Layout layout) {
    return layout.prefill() == 0
        ? layout.nodes() / seconds()
        : Math.min(layout.prefill() / promptSeconds, layout.decode() / answerSeconds);
  }
}
