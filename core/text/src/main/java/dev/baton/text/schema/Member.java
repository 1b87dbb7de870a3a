package dev.baton.text.schema;

import java.util.List;
import java.util.stream.Stream;

/** What is asked of a value: to satisfy the schemas, and to fail one in each excluded list. */
record Member(List<Schema> schemas, List<List<Schema>> excluded) {
  Member(List<Schema> schemas) {
    this(schemas, List.of());
  }

  Member and(Schema schema) {
    return new Member(Stream.concat(schemas.stream(), Stream.of(schema)).toList(), excluded);
  }
}
