package dev.baton.model.family;

import dev.baton.model.JsonFile;
import dev.baton.model.Rope;

/** Reads RoPE from transformers 5's rope_parameters, or the older rope_theta and rope_scaling. */
final class RopeSettings {
  private RopeSettings() {}

  static Rope read(JsonFile config) {
    return read(
        config, config.object("rope_parameters"), config.object("rope_scaling"), "rope_theta");
  }

  /** {@code thetaKey} names the base in {@code config}, for where neither object has one. */
  static Rope read(JsonFile config, JsonFile parameters, JsonFile scaling, String thetaKey) {
    int positions = config.count("max_position_embeddings");
    // Model cards still tell users to add rope_scaling by hand, so it wins where both are present.
    JsonFile rope = scaling.root().isEmpty() ? parameters : scaling;
    double theta =
        rope.positive(
            "rope_theta", parameters.positive("rope_theta", config.positive(thetaKey, 10_000)));
    if (rope.positive("partial_rotary_factor", config.positive("partial_rotary_factor", 1)) != 1) {
      throw config.error("a partial_rotary_factor other than 1 is not supported");
    }
    int original =
        config.count(
            "original_max_position_embeddings",
            rope.count("original_max_position_embeddings", positions));
    if (rope.has("factor") && !rope.has("rope_type") && !rope.has("type")) {
      throw config.error("RoPE scaling has a factor but no rope_type, such as \"yarn\"");
    }
    String type = rope.text("rope_type", rope.text("type", "default"));
    return switch (type) {
      // Dynamic scaling begins past max_position_embeddings, which is where Baton stops.
      case "default", "dynamic" -> new Rope.Default(theta);
      case "linear" -> new Rope.Linear(theta, rope.positive("factor"));
      case "llama3" ->
          new Rope.Llama3(
              theta,
              rope.positive("factor"),
              rope.positive("low_freq_factor"),
              rope.positive("high_freq_factor"),
              original);
      case "yarn" -> yarn(rope, theta, original, positions);
      default ->
          throw config.error(
              "RoPE type \""
                  + type
                  + "\" is not supported; Baton has default, linear, dynamic, llama3 and yarn");
    };
  }

  private static Rope yarn(JsonFile rope, double theta, int original, int positions) {
    double factor = rope.positive("factor", (double) positions / original);
    double growth = 0.1 * StrictMath.log(Math.max(factor, 1));
    double scale = rope.root().path("mscale").asDouble(0);
    double scaleAll = rope.root().path("mscale_all_dim").asDouble(0);
    double attention =
        scale != 0 && scaleAll != 0 ? (growth * scale + 1) / (growth * scaleAll + 1) : growth + 1;
    return new Rope.Yarn(
        theta,
        factor,
        original,
        rope.positive("beta_fast", 32),
        rope.positive("beta_slow", 1),
        rope.flag("truncate", true),
        (float) rope.positive("attention_factor", attention));
  }
}
