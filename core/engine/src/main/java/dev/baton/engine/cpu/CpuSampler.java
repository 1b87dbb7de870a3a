package dev.baton.engine.cpu;

import static java.util.Objects.requireNonNull;

import dev.baton.engine.backend.LogitsRules;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.SamplingParams;
import dev.baton.engine.backend.Scoring;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.Logprobs;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Takes a pass from its logits to its {@link Samples}, a row to a worker. */
final class CpuSampler {
  private final Workers workers;
  private final Matrix logits;
  private final CpuLogitsProcessor processor;
  private final Workers.Task sampleRow = this::sampleRow;

  // By worker.
  private final Sampler[] samplers;
  private final Matrix spares;
  private final Matrix originals;

  // By row of the pass.
  private final SamplingParams[] draws;
  private final @Nullable LogitsRules[] rules;
  private final int[] picks;
  private final @Nullable Logprobs[] reports;
  private int rows;

  CpuSampler(Workers workers, Scratch scratch, int vocabSize, int maxRows) {
    this.workers = workers;
    logits = scratch.untouched(Math.max(maxRows, Round.MAX_ROWS), vocabSize);
    processor = new CpuLogitsProcessor(scratch, vocabSize, maxRows);
    spares = scratch.untouched(workers.count(), vocabSize);
    originals = scratch.untouched(workers.count(), vocabSize);
    samplers = new Sampler[workers.count()];
    Arrays.setAll(samplers, worker -> new Sampler(vocabSize, spares.row(worker)));
    draws = new SamplingParams[maxRows];
    rules = new LogitsRules[maxRows];
    picks = new int[maxRows];
    reports = new Logprobs[maxRows];
  }

  /** Where the head writes: a row for each draw, or for each target of a round. */
  Matrix logits() {
    return logits;
  }

  /** Takes a pass's draws, and tells how many they are. */
  int expect(List<Slice> batch) {
    rows = 0;
    for (int i = 0; i < batch.size(); i++) {
      SamplingParams draw = batch.get(i).draw();
      if (draw != null) {
        draws[rows++] = draw;
      }
    }
    return rows;
  }

  /** From the first rows of the logits. */
  List<Logprobs> score(List<Scoring.Target> targets) {
    Logprobs[] scores = new Logprobs[targets.size()];
    workers.run(
        scores.length,
        (row, worker) -> {
          Scoring.Target target = targets.get(row);
          scores[row] = logprobs(logits.row(row), target.token(), target.alternatives(), worker);
        });
    return List.of(scores);
  }

  /** The {@code scores} are only passed on. */
  Samples sample(List<LogitsRules> given, List<Logprobs> scores) {
    if (given.isEmpty()) {
      return new Samples(pickAll(), List.of(), scores);
    }
    LogitsRules.check(given, rows, logits.columns());
    processor.prepare(given);
    given.forEach(own -> rules[own.row()] = own);
    int[] tokens = pickAll();
    List<Logprobs> logprobs =
        given.stream()
            .filter(own -> own.topLogprobs() != null)
            .map(own -> requireNonNull(reports[own.row()]))
            .toList();
    Arrays.fill(rules, null);
    return new Samples(tokens, logprobs, scores);
  }

  private int[] pickAll() {
    workers.run(rows, sampleRow);
    return Arrays.copyOf(picks, rows);
  }

  private void sampleRow(int row, int worker) {
    LogitsRules own = rules[row];
    Integer alternatives = own == null ? null : own.topLogprobs();
    if (alternatives != null) {
      Raw.copy(logits.row(row), originals.row(worker), logits.columns());
    }
    if (own != null) {
      processor.process(logits.row(row), own, spares.row(worker));
    }
    picks[row] = samplers[worker].pick(logits.row(row), draws[row]);
    if (alternatives != null) {
      reports[row] = logprobs(originals.row(worker), picks[row], alternatives, worker);
    }
  }

  private Logprobs logprobs(long row, int chosen, int alternatives, int worker) {
    return LogSoftmax.of(row, logits.columns(), chosen, alternatives, spares.row(worker));
  }
}
