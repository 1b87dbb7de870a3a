package dev.baton.router.request;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** The fields of a request that say when its answer ends. */
record StopFields(Limits limits, int vocabularySize) {

  /** Each API has its own names for {@code limit} and {@code stop}. */
  ApiRequest.Stopping read(Field body, @Nullable Field limit, @Nullable Field stop) {
    int least = body.flag("echo", false) ? 0 : 1;
    return new ApiRequest.Stopping(
        limit == null ? null : limit.integer(least, Integer.MAX_VALUE),
        stop == null ? List.of() : strings(stop),
        body.optional("stop_token_ids")
            .map(f -> fewEnough(f).tokenIds(vocabularySize))
            .orElse(new int[0]),
        body.flag("ignore_eos", false),
        body.flag("include_stop_str_in_output", body.flag("no_stop_trim", false)));
  }

  private List<String> strings(Field stop) {
    List<Field> fields = stop.json().isArray() ? fewEnough(stop).items() : List.of(stop);
    for (Field field : fields) {
      if (field.text().length() > limits.maxStopLength()) {
        throw field.invalid("may have at most %d characters".formatted(limits.maxStopLength()));
      }
    }
    return fields.stream().map(Field::text).filter(text -> !text.isEmpty()).toList();
  }

  private Field fewEnough(Field stops) {
    if (stops.json().size() > limits.maxStops()) {
      throw stops.invalid("may have at most %d entries".formatted(limits.maxStops()));
    }
    return stops;
  }
}
