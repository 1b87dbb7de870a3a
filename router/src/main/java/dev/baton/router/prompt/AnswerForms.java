package dev.baton.router.prompt;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Structure;
import dev.baton.router.request.Tool;
import dev.baton.text.ChatTemplate;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import java.util.Optional;
import java.util.stream.Collectors;

/** Works out how a request's answers are to be read, from what the model's template knows. */
final class AnswerForms {
  private final Optional<ToolFormat> toolFormat;
  private final boolean thinks;

  AnswerForms(Optional<ChatTemplate> template) {
    this.toolFormat = template.flatMap(ChatTemplate::toolFormat);
    this.thinks = template.filter(ChatTemplate::knowsThinking).isPresent();
  }

  /** A forced call needs no format of the model's own, since the grammar supplies one. */
  ReplyFormat ofChat(Structure structure, String prompt) {
    if (toolFormat.isEmpty() && !structure.tools().isEmpty() && !structure.mustCall()) {
      throw ApiException.badRequest(
          "unsupported_value",
          "tools",
          "This model's chat template has no tools in the format of Qwen or Llama 3, so it cannot"
              + " choose to call one. Set 'tool_choice' to \"required\", a function or \"none\".");
    }
    return new ReplyFormat(
        thinks ? Thinking.after(prompt) : Thinking.NONE,
        toolFormat.orElse(ToolFormat.QWEN),
        structure.tools().stream().map(Tool::name).collect(Collectors.toSet()),
        structure.oneCall(),
        structure.response() != null,
        structure.binds());
  }
}
