package dev.baton.model;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The tokens that models write around their thinking and their tool calls. Many are marked special,
 * but an answer can be neither read nor held to a grammar without them.
 */
final class AnswerMarks {
  /** A group counts if its first is there: {@code <|end|>} alone ends a turn of Phi's. */
  private static final List<List<String>> GROUPS =
      List.of(
          List.of("<think>", "</think>"),
          List.of("<tool_call>", "</tool_call>"),
          List.of("<arg_key>", "</arg_key>", "<arg_value>", "</arg_value>"),
          List.of("<|tool_call|>"),
          List.of("[THINK]", "[/THINK]"),
          List.of("[TOOL_CALLS]", "[CALL_ID]", "[ARGS]"),
          List.of(
              "<｜tool▁calls▁begin｜>",
              "<｜tool▁calls▁end｜>",
              "<｜tool▁call▁begin｜>",
              "<｜tool▁call▁end｜>",
              "<｜tool▁sep｜>"),
          List.of("｜DSML｜"),
          List.of("<|channel|>", "<|message|>", "<|constrain|>", "<|start|>", "<|end|>"));

  private AnswerMarks() {}

  /** Those of a tokenizer that has these tokens. */
  static Set<String> among(Set<String> tokens) {
    return GROUPS.stream()
        .filter(group -> tokens.contains(group.getFirst()))
        .flatMap(List::stream)
        .collect(Collectors.toSet());
  }
}
