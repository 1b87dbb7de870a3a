package dev.baton.engine.stage;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** The value of a flag that lists whole numbers, kept with its name for messages. */
public record Numbers(String flag, List<Integer> values) {
  /** Commas or spaces part the numbers, and a blank text has none. */
  public static Numbers parse(String flag, String text) {
    List<String> words =
        Arrays.stream(text.split("[,\\s]")).filter(word -> !word.isEmpty()).toList();
    if (!words.stream().allMatch(word -> word.matches("\\d{1,9}"))
        || (words.isEmpty() && !text.isBlank())) {
      throw new IllegalArgumentException(
          "%s takes whole numbers with commas between them, and not '%s'".formatted(flag, text));
    }
    return new Numbers(flag, words.stream().map(Integer::valueOf).toList());
  }

  public Numbers orElse(Numbers other) {
    return values.isEmpty() ? other : this;
  }

  /** As a user would type it. */
  @Override
  public String toString() {
    return flag + " " + values.stream().map(String::valueOf).collect(Collectors.joining(","));
  }
}
