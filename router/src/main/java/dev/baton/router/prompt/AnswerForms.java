package dev.baton.router.prompt;

import dev.baton.model.ModelFolder;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.Structure;
import dev.baton.router.request.Tool;
import dev.baton.text.ChatTemplate;
import dev.baton.text.ToolSupport;
import dev.baton.text.reply.ArgumentTypes;
import dev.baton.text.reply.ReasoningFormat;
import dev.baton.text.reply.ReplyFormat;
import dev.baton.text.reply.ReplyFormat.Binding;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Works out how a request's answers are to be read, from what the model's template knows. */
final class AnswerForms {
  private final ToolFormat calls;
  private final boolean templateShowsTools;
  private final Optional<ReasoningFormat> reasoning;

  AnswerForms(Optional<ChatTemplate> template) {
    Optional<ToolSupport> tools = template.map(ChatTemplate::tools);
    this.calls = tools.map(ToolSupport::format).orElse(ToolFormat.HERMES);
    this.templateShowsTools = tools.filter(it -> !it.lacks(ToolSupport.Gap.TOOLS)).isPresent();
    this.reasoning = template.flatMap(ChatTemplate::reasoning);
  }

  /** The tokens with which the model's format ends an answer. */
  Stream<Integer> stopTokens(ModelFolder folder) {
    return folder.addedTokens().headMap(folder.config().vocabSize()).entrySet().stream()
        .filter(token -> calls.stops().contains(token.getValue().content()))
        .map(Map.Entry::getKey);
  }

  ReplyFormat ofChat(Structure structure, Prompt.Chat chat, String prompt) {
    return new ReplyFormat(
        reasoning.orElse(ReasoningFormat.THINK),
        reasoning.map(format -> start(format, chat, prompt)).orElse(Thinking.NONE),
        calls,
        structure.tools().stream().collect(Collectors.toMap(this::name, this::types)),
        structure.oneCall(),
        structure.response() != null,
        binding(structure, chat));
  }

  /** A text completion has no thought and no calls. */
  static ReplyFormat ofText(Structure structure) {
    return ReplyFormat.text(structure.binds() ? Binding.BOUND : Binding.FREE);
  }

  private static Thinking start(ReasoningFormat format, Prompt.Chat chat, String prompt) {
    String begun = chat.continues() ? chat.messages().getLast().content() : "";
    return begun.isBlank() ? format.after(prompt) : format.within(begun);
  }

  /**
   * The prompt shows all tools whatever the choice, so only a grammar keeps the model from some.
   */
  Binding binding(Structure structure, Prompt.Chat chat) {
    int shownTools = chat.variables().get("tools") instanceof List<?> all ? all.size() : 0;
    if (shownTools > 0 && !templateShowsTools) {
      return Binding.GUIDED;
    }
    return structure.binds() || shownTools > structure.tools().size()
        ? Binding.BOUND
        : Binding.FREE;
  }

  private String name(Tool tool) {
    if (!calls.canName(tool.name())) {
      throw ApiException.invalid(
          tool.param(), "may not hold a space or any of <>\"[{, which mark this model's calls");
    }
    return tool.name();
  }

  private ArgumentTypes types(Tool tool) {
    return calls.tags() == null
        ? ArgumentTypes.UNKNOWN
        : ArgumentTypes.in(tool.parameters().json());
  }
}
