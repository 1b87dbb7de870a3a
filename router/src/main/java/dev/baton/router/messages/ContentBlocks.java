package dev.baton.router.messages;

import static java.util.stream.Collectors.joining;

import dev.baton.router.request.ChatFields;
import dev.baton.router.request.Field;
import dev.baton.router.request.Message;
import dev.baton.router.request.Message.Role;
import dev.baton.router.request.Turns;
import java.util.List;

/** Reads a conversation that is written as content blocks. */
final class ContentBlocks {
  /** Claude Code starts its system prompt with this, and ends it differently in every request. */
  private static final String BILLING_NOTE = "x-anthropic-billing-header:";

  private static final String ERROR = "Error";

  private ContentBlocks() {}

  static List<Message> read(Field body) {
    Turns turns = new Turns();
    for (Field block : body.optional("system").map(ContentBlocks::blocks).orElse(List.of())) {
      String text = text(block);
      if (!text.isEmpty() && !(block.json().isObject() && text.startsWith(BILLING_NOTE))) {
        turns.text(Role.SYSTEM, text);
      }
    }
    Field messages = body.required("messages");
    if (messages.items().isEmpty()) {
      throw messages.invalid("must hold at least one message");
    }
    for (Field message : messages.items()) {
      Role role = ChatFields.speaker(message.required("role"));
      List<Field> blocks = blocks(message.required("content"));
      turns.begin(role);
      if (blocks.isEmpty()) {
        turns.text(role, "");
      }
      blocks.forEach(block -> add(turns, role, block));
    }
    List<Message> read = turns.messages();
    if (read.isEmpty()) {
      throw messages.invalid("must hold some text, a call or a result");
    }
    return read;
  }

  private static void add(Turns turns, Role role, Field block) {
    switch (typeOf(block)) {
      case "thinking" -> turns.thought(block.required("thinking").text());
      case "redacted_thinking" -> {} // only Anthropic can read it
      case "tool_use" ->
          turns.call(
              new Message.ToolCall(
                  block.required("id").text(),
                  block.required("name").text(),
                  block.required("input").plain()));
      case "tool_result" -> turns.result(block.required("tool_use_id").text(), result(block));
      default -> turns.text(role, text(block));
    }
  }

  /** Chat templates have no other way to say that a call has failed. */
  private static String result(Field block) {
    String text =
        block.optional("content").map(ContentBlocks::blocks).orElse(List.of()).stream()
            .map(ContentBlocks::text)
            .collect(joining("\n"));
    return block.flag("is_error", false) && !text.startsWith(ERROR) ? ERROR + ": " + text : text;
  }

  private static String text(Field block) {
    if (!typeOf(block).equals("document")) {
      return ChatFields.part(block);
    }
    Field source = block.required("source");
    if (!typeOf(source).equals("text")) {
      throw source.required("type").unsupported("only a document of plain text can be read");
    }
    String title = block.optional("title").map(given -> given.text() + "\n").orElse("");
    String context = block.optional("context").map(given -> given.text() + "\n").orElse("");
    return title + context + source.required("data").text();
  }

  private static String typeOf(Field block) {
    return block.json().isString() ? "text" : block.required("type").text();
  }

  private static List<Field> blocks(Field content) {
    if (!content.json().isString() && !content.json().isArray()) {
      throw content.mismatch("a string or an array of blocks");
    }
    return content.json().isString() ? List.of(content) : content.items();
  }
}
