package dev.baton.text;

import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.text.jinja.Template;
import dev.baton.text.reply.ReasoningFormat;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A model's chat template, found and fed as transformers does. What it cannot do with tools is done
 * for it. Thread-safe.
 */
public final class ChatTemplate {
  /** The levels of thinking that a request may ask for, from the least. */
  public static final List<String> EFFORTS =
      List.of("none", "minimal", "low", "medium", "high", "xhigh", "max");

  private record Variant(Function<Conversation, PromptText> template, ToolSupport tools) {}

  private final ControlTokens controls;
  private final Map<String, String> namedTokens = new HashMap<>();
  private final Variant usual;
  private final Variant withTools;
  private final Optional<ReasoningFormat> reasoning;
  private final ThinkingSwitch thinking;

  private ChatTemplate(ModelFolder folder, TemplateSource.Found sources) {
    controls = new ControlTokens(folder.addedTokens().values());
    folder.namedTokens().forEach((name, token) -> namedTokens.put(name, controls.sign(token)));
    usual = parse(sources.usual());
    withTools = sources.withTools().map(this::parse).orElse(usual);
    reasoning = ReasoningFormat.of(sources.usual().text());
    thinking = ThinkingSwitch.of(new Probe(usual.template()), sources.usual().text(), reasoning);
  }

  /** Empty for a model without a template; a {@link ModelException} for a broken one. */
  public static Optional<ChatTemplate> of(ModelFolder folder) {
    return TemplateSource.in(folder.path()).map(sources -> new ChatTemplate(folder, sources));
  }

  /** The template in this file, in the place of all that the model has. */
  public static ChatTemplate read(ModelFolder folder, Path file) {
    return new ChatTemplate(
        folder, new TemplateSource.Found(TemplateSource.read(file), Optional.empty()));
  }

  /**
   * The prompt, in which only the template's own control tokens count. Values are those of JSON:
   * maps, lists, strings, numbers, booleans and null.
   *
   * @param variables such as {@code add_generation_prompt} and {@code tools}
   * @throws TemplateException if the template refuses the messages or fails on them
   */
  public PromptText prompt(
      List<? extends Map<String, ? extends @Nullable Object>> messages,
      Map<String, ? extends @Nullable Object> variables) {
    Variant variant = variables.get("tools") == null ? usual : withTools;
    Conversation conversation =
        new Conversation(messages, variables)
            .withTexts(Characters::wellFormed)
            .withAnswers(controls::signAnswerTags);
    conversation = new ToolPrompt(variant.tools(), controls::sign).applyTo(conversation);
    conversation = conversation.withThoughtsIn(reasoning.map(ReasoningFormat::field).orElse(""));
    return AssembledTokens.render(controls, variant.template(), conversation);
  }

  /** The text of the {@link #prompt}. */
  public String render(
      List<? extends Map<String, ? extends @Nullable Object>> messages,
      Map<String, ? extends @Nullable Object> variables) {
    return prompt(messages, variables).text();
  }

  public ToolSupport tools() {
    return withTools.tools();
  }

  /** Empty unless it is a reasoning model's. */
  public Optional<ReasoningFormat> reasoning() {
    return reasoning;
  }

  /** The formats that were found, for the log. */
  public String summary() {
    return "tool calls are in the format %s%s; thinking is %s"
        .formatted(
            tools().format().name(),
            tools().lacks(ToolSupport.Gap.TOOLS) ? ", with Baton's own prompt" : "",
            reasoning.map(format -> "in the format " + format.name()).orElse("not read"));
  }

  /** The variables that turn thinking on or off, or as far down as the model goes. */
  public Map<String, Object> thinkingVariables(boolean on) {
    return thinking.turned(on);
  }

  /** Those for one of OpenAI's efforts, or for the nearest that the template takes. */
  public Map<String, Object> reasoningVariables(String effort) {
    return thinking.at(effort);
  }

  private Variant parse(TemplateSource source) {
    if (source.text().isBlank()) {
      throw new ModelException(
          source.file() + ": the chat template is empty; restore it or remove it");
    }
    try {
      Template parsed =
          new Template(controls.sign(source.text()), Clock.system(ZoneId.systemDefault()));
      Function<Conversation, PromptText> template = conversation -> run(parsed, conversation);
      return new Variant(template, new ToolProbe(new Probe(template)).run());
    } catch (TemplateException e) {
      throw new ModelException(
          source.file() + ": the chat template is not valid: " + e.getMessage(), e);
    }
  }

  private PromptText run(Template template, Conversation conversation) {
    Map<String, @Nullable Object> all = new HashMap<>(namedTokens);
    all.put("add_generation_prompt", false);
    all.put("tools", null);
    all.put("documents", null);
    conversation.variables().forEach((name, value) -> all.put(String.valueOf(name), value));
    all.put("messages", conversation.messages());
    try {
      return controls.read(template.render(all));
    } catch (TemplateException e) {
      throw new TemplateException(ControlTokens.unsign(String.valueOf(e.getMessage())));
    }
  }
}
