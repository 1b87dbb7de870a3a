package dev.baton.engine.backend;

import java.util.Map;

/** What is added to the logits of these tokens, which all differ. */
public record LogitBias(int[] tokens, float[] values) {
  public static LogitBias of(Map<Integer, Float> byToken) {
    int[] tokens = new int[byToken.size()];
    float[] values = new float[tokens.length];
    int next = 0;
    for (Map.Entry<Integer, Float> entry : byToken.entrySet()) {
      tokens[next] = entry.getKey();
      values[next++] = entry.getValue();
    }
    return new LogitBias(tokens, values);
  }

  public int size() {
    return tokens.length;
  }
}
