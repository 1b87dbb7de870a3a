package dev.baton.router.prompt;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Message;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.Reasoning;
import dev.baton.text.ChatTemplate;
import dev.baton.text.PromptText;
import dev.baton.text.TemplateException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Turns a conversation into its prompt's text, with the API's errors. Thread-safe. */
final class ChatRenderer {
  /** Follows a message that is continued. Its space shows whether the template trims messages. */
  private static final String END_MARK = "EndOfTheContinuedMessage ";

  private final ChatTemplate template;
  private final MessageFolder folder;

  ChatRenderer(ChatTemplate template) {
    this.template = template;
    this.folder = new MessageFolder(template);
  }

  PromptText render(Prompt.Chat chat) {
    List<Message> messages = new ArrayList<>(chat.messages());
    if (chat.continues()) {
      messages.add(messages.removeLast().followedBy(END_MARK));
    }
    Map<String, Object> variables = new LinkedHashMap<>(variablesFor(chat.reasoning()));
    variables.putAll(chat.variables());
    try {
      PromptText text =
          template.prompt(
              folder.fold(messages).stream().map(Message::forTemplate).toList(), variables);
      return chat.continues() ? beforeMark(text) : text;
    } catch (TemplateException e) {
      throw refusal(String.valueOf(e.getMessage()));
    }
  }

  private Map<String, Object> variablesFor(Reasoning reasoning) {
    Boolean enabled = reasoning.enabled();
    if (reasoning.effort() != null) {
      return template.reasoningVariables(reasoning.effort());
    }
    return enabled == null ? Map.of() : template.thinkingVariables(enabled);
  }

  /** Cuts where transformers does. */
  private static PromptText beforeMark(PromptText prompt) {
    int at = prompt.text().lastIndexOf(END_MARK.strip());
    if (at < 0) {
      throw refusal("it leaves out the final message, which therefore cannot be continued");
    }
    String text = prompt.text().substring(0, at);
    text = prompt.text().startsWith(END_MARK, at) ? text : text.stripTrailing();
    return new PromptText(text, prompt.quoted().get(0, text.length()));
  }

  private static ApiException refusal(String cause) {
    String message = "The model's chat template refuses these messages: " + cause;
    return ApiException.badRequest("invalid_value", "messages", message);
  }
}
