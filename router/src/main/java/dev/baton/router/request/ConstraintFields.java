package dev.baton.router.request;

import dev.baton.router.error.ApiException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** vLLM's {@code structured_outputs}, and the spellings of older vLLM, SGLang and llama.cpp. */
final class ConstraintFields {
  private final List<Structure.Constraint> given = new ArrayList<>();

  private ConstraintFields() {}

  /**
   * The request's one constraint, or null for free text.
   *
   * @param format what the API's own field says, such as {@code response_format}
   */
  static Structure.@Nullable Constraint read(Field body, Structure.@Nullable Schema format) {
    ConstraintFields fields = new ConstraintFields();
    Optional.ofNullable(format).ifPresent(fields.given::add);
    body.optional("structured_outputs").ifPresent(fields::addStructuredOutputs);
    fields.add(body, ConstraintFields::schema, "guided_json", "json_schema");
    fields.add(body, ConstraintFields::regex, "guided_regex", "regex");
    fields.add(body, ConstraintFields::choice, "guided_choice");
    return fields.only();
  }

  private void addStructuredOutputs(Field outputs) {
    UnsupportedFields.refuseInStructuredOutputs(outputs);
    int before = given.size();
    add(outputs, ConstraintFields::schema, "json");
    add(outputs, ConstraintFields::regex, "regex");
    add(outputs, ConstraintFields::choice, "choice");
    outputs
        .optional("json_object")
        .filter(Field::bool)
        .ifPresent(field -> given.add(Structure.Schema.anyObject(field)));
    if (given.size() == before) {
      throw outputs.invalid("needs one of 'json', 'json_object', 'regex' and 'choice'");
    }
  }

  private void add(Field holder, Function<Field, Structure.Constraint> reader, String... names) {
    for (String name : names) {
      holder.optional(name).map(reader).ifPresent(given::add);
    }
  }

  private Structure.@Nullable Constraint only() {
    if (given.size() > 1) {
      throw ApiException.invalid(
          given.get(1).param(),
          "and '%s' both constrain the answer; send one".formatted(given.getFirst().param()));
    }
    return given.isEmpty() ? null : given.getFirst();
  }

  /** A schema may come as a string of JSON. */
  private static Structure.Schema schema(Field field) {
    return Structure.Schema.of(field.json().isString() ? field.embedded() : field);
  }

  private static Structure.Regex regex(Field field) {
    return new Structure.Regex(field.path(), field.text());
  }

  private static Structure.Choice choice(Field field) {
    return new Structure.Choice(field.path(), field.items().stream().map(Field::text).toList());
  }
}
