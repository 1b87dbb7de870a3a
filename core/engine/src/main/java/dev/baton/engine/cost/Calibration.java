package dev.baton.engine.cost;

import dev.baton.device.DeviceKind;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.protocol.cost.StepTimes;
import java.util.function.Consumer;

/** Measures a back end's step times. It overwrites blocks, so no engine may have it yet. */
public final class Calibration {
  private static final int LONGEST_ON_CPU = 4096;
  private static final int LONGEST_ON_GPU = 32_768;

  /** With a shorter context, or fewer rows, there is too little to draw curves through. */
  private static final int LEAST_TO_MEASURE = 64;

  /** The first round runs cold code, and the lesser of two times counts. */
  private static final int ROUNDS_AT_START = 2;

  private static final int ROUNDS_FOR_A_FILE = 5;

  private final Backend backend;
  private final boolean gpu;
  private final EngineLimits limits;
  private final Passes passes;
  private final PassTimer timer;

  public Calibration(Backend backend, DeviceKind kind, EngineLimits limits) {
    this.backend = backend;
    this.limits = limits;
    gpu = kind != DeviceKind.CPU;
    passes = new Passes(backend.layout(), limits.vocabSize());
    timer = new PassTimer(backend, System::nanoTime);
  }

  /** For a node that starts, and goes on learning: seconds on a GPU, three passes on the CPU. */
  public StepTimes quick() {
    Grid grid = grid(ROUNDS_AT_START);
    StepTimes rough = RoughTimes.measure(passes, timer::alone, grid);
    if (!gpu || Math.min(grid.longest(), grid.maxRows()) < LEAST_TO_MEASURE) {
      return rough;
    }
    KvNoise.fill(backend.regions());
    StepTimes times = new StepMeter(passes, timer::alone, grid).measure(_ -> {});
    // Noise can hide attention altogether, and no factor would then correct it.
    return times.promptAttention().millis(grid.longest()) > 0
            && times.decodeAttention().millis(grid.longest()) > 0
        ? times
        : rough;
  }

  /** For a file to plan from. It takes up to a minute. */
  public StepTimes thorough(Consumer<String> progress) {
    KvNoise.fill(backend.regions());
    return new StepMeter(passes, timer::overlapped, grid(ROUNDS_FOR_A_FILE)).measure(progress);
  }

  private Grid grid(int rounds) {
    return new Grid(
        Math.min(Math.min(limits.maxSequences(), limits.maxBatchTokens()), passes.sequencesOf(1)),
        limits.maxBatchTokens(),
        Math.min(limits.maxModelLength(), gpu ? LONGEST_ON_GPU : LONGEST_ON_CPU),
        gpu,
        rounds);
  }
}
