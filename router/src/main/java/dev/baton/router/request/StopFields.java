package dev.baton.router.request;

import java.util.List;

/** The fields of a request that say when its answer ends. */
record StopFields(Limits limits, int vocabularySize) {

  /** Each API has its own names for the limit and the stop strings, and takes the others' too. */
  ApiRequest.Stopping read(Field body) {
    int least = body.flag("echo", false) ? 0 : 1;
    return new ApiRequest.Stopping(
        body.optional("max_completion_tokens")
            .or(() -> body.optional("max_output_tokens"))
            .or(() -> body.optional("max_tokens"))
            .map(limit -> limit.integer(least, Integer.MAX_VALUE))
            .orElse(null),
        body.optional("stop")
            .or(() -> body.optional("stop_sequences"))
            .map(this::strings)
            .orElse(List.of()),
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
