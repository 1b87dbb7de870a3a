package dev.baton.engine.backend;

import dev.baton.protocol.Wire;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** What transformers answered. The test data's README describes the fields. */
public record Reference(List<Case> cases) {
  public static final Path TESTDATA = Path.of(System.getProperty("baton.root"), "testdata");

  public record Case(int[] prompt, int[] answer, int[][] top, float[][] f32, float[][] bf16) {
    /** The greatest difference from the f32 run at one position of the answer. */
    public double distance(int step, float[] logits) {
      double[] logprobs = Logits.logSoftmax(logits);
      double distance = 0;
      for (int i = 0; i < top[step].length; i++) {
        distance = Math.max(distance, Math.abs(logprobs[top[step][i]] - f32[step][i]));
      }
      return distance;
    }
  }

  /** The names of the tiny models. */
  public static List<String> models() {
    return Stream.of(TESTDATA.resolve("models").toFile().list()).sorted().toList();
  }

  public static Reference read(Path file) {
    return Wire.JSON.readValue(file, Reference.class);
  }

  /** Twice the greatest difference between transformers' own bf16 and f32 runs. */
  public double tolerance() {
    double distance = 0;
    for (Case c : cases) {
      for (int step = 0; step < c.answer().length; step++) {
        for (int i = 0; i < c.f32()[step].length; i++) {
          distance = Math.max(distance, Math.abs(c.bf16()[step][i] - c.f32()[step][i]));
        }
      }
    }
    return 2 * distance;
  }
}
