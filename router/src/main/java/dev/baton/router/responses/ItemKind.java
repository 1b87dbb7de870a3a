package dev.baton.router.responses;

/** The items that Baton writes, and the names of their events. */
enum ItemKind {
  MESSAGE("message", "msg", "output_text", "text"),
  REASONING("reasoning", "rs", "reasoning_text", "text"),
  SUMMARY("reasoning", "rs", "reasoning_summary_text", "text"),
  FUNCTION_CALL("function_call", "fc", "function_call_arguments", "arguments"),
  CUSTOM_CALL("custom_tool_call", "ctc", "custom_tool_call_input", "input");

  final String type;
  final String idPrefix;
  final String deltaEvent;
  final String doneEvent;

  /** Where its text stands in the event that ends it. */
  final String textField;

  ItemKind(String type, String idPrefix, String events, String textField) {
    this.type = type;
    this.idPrefix = idPrefix;
    this.deltaEvent = "response." + events + ".delta";
    this.doneEvent = "response." + events + ".done";
    this.textField = textField;
  }

  boolean isThought() {
    return this == REASONING || this == SUMMARY;
  }

  boolean isCall() {
    return this == FUNCTION_CALL || this == CUSTOM_CALL;
  }
}
