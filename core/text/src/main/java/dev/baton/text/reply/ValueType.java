package dev.baton.text.reply;

/** The types of JSON. */
enum ValueType {
  STRING,
  NUMBER,
  BOOLEAN,
  NULL,
  OBJECT,
  ARRAY;

  /** In JSON's spelling or Python's. */
  static ValueType startedBy(char first) {
    return switch (first) {
      case '{' -> OBJECT;
      case '[' -> ARRAY;
      case 't', 'f', 'T', 'F' -> BOOLEAN;
      case 'n', 'N' -> NULL;
      default -> first == '-' || (first >= '0' && first <= '9') ? NUMBER : STRING;
    };
  }
}
