package dev.baton.text;

import dev.baton.model.JsonFile;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.text.jinja.Template;
import dev.baton.text.reply.Thinking;
import dev.baton.text.reply.ToolFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** A model's own chat template, found and fed as transformers does. Thread-safe. */
public final class ChatTemplate {
  private record Source(Path file, String text) {}

  private record Parsed(String source, Template template) {}

  private final ControlTokens controls;
  private final Parsed usual;
  private final Parsed withTools;
  private final Map<String, String> namedTokens = new HashMap<>();

  private ChatTemplate(ModelFolder folder, Source usual, Optional<Source> withTools) {
    this.controls = new ControlTokens(folder.addedTokens().values());
    this.usual = parse(usual);
    this.withTools = withTools.map(this::parse).orElse(this.usual);
    folder.namedTokens().forEach((name, token) -> namedTokens.put(name, controls.sign(token)));
  }

  /** Empty for a model without a template; a {@link ModelException} for a broken one. */
  public static Optional<ChatTemplate> of(ModelFolder folder) {
    Path path = folder.path();
    Optional<Source> usual = fromFile(path.resolve("chat_template.jinja"));
    Optional<Source> tools = fromFile(path.resolve("additional_chat_templates/tool_use.jinja"));
    // The second is a vision model's processor's, and some such models have no other.
    for (String file : List.of("tokenizer_config.json", "chat_template.json")) {
      if (usual.isEmpty()) {
        JsonFile settings = JsonFile.readIfPresent(path.resolve(file));
        usual = fromSettings(settings, "default");
        tools = fromSettings(settings, "tool_use");
      }
    }
    if (usual.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(new ChatTemplate(folder, usual.get(), tools));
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
    Conversation conversation =
        new Conversation(messages, variables)
            .withTexts(Characters::wellFormed)
            .withAnswers(controls::signAnswerTags);
    return AssembledTokens.render(controls, this::run, conversation);
  }

  /** The text of the {@link #prompt}, as transformers renders it. */
  public String render(
      List<? extends Map<String, ? extends @Nullable Object>> messages,
      Map<String, ? extends @Nullable Object> variables) {
    return prompt(messages, variables).text();
  }

  private PromptText run(Conversation conversation) {
    Map<String, @Nullable Object> all = new HashMap<>(namedTokens);
    all.put("add_generation_prompt", false);
    all.put("tools", null);
    all.put("documents", null);
    conversation.variables().forEach((name, value) -> all.put(String.valueOf(name), value));
    all.put("messages", conversation.messages());
    try {
      return controls.read((all.get("tools") == null ? usual : withTools).template().render(all));
    } catch (TemplateException e) {
      throw new TemplateException(ControlTokens.unsign(String.valueOf(e.getMessage())));
    }
  }

  /** Empty if the template shows the model no tools, or has calls in a format that is not known. */
  public Optional<ToolFormat> toolFormat() {
    return ToolFormat.of(withTools.source());
  }

  /** Whether it is a reasoning model's. */
  public boolean knowsThinking() {
    return usual.source().contains(Thinking.OPEN) || usual.source().contains(Thinking.CLOSE);
  }

  private static Optional<Source> fromFile(Path file) {
    try {
      return Files.exists(file)
          ? Optional.of(new Source(file, Files.readString(file)))
          : Optional.empty();
    } catch (IOException e) {
      throw new ModelException("Cannot read " + file + ": " + e, e);
    }
  }

  /** The setting is one template, or a list of named ones. */
  private static Optional<Source> fromSettings(JsonFile settings, String name) {
    JsonNode templates = settings.root().path("chat_template");
    Optional<JsonFile> holder =
        templates.isArray()
            ? templates
                .valueStream()
                .map(entry -> new JsonFile(settings.path(), entry))
                .filter(entry -> entry.text("name", "").equals(name))
                .findFirst()
            : Optional.of(settings).filter(_ -> name.equals("default"));
    String key = templates.isArray() ? "template" : "chat_template";
    return holder
        .filter(entry -> entry.has(key))
        .map(entry -> new Source(settings.path(), entry.text(key, "")));
  }

  private Parsed parse(Source given) {
    Path file = given.file();
    // Editors on Windows write a byte order mark, which would open every prompt.
    String source = given.text().replaceFirst("^\uFEFF", "");
    if (source.isBlank()) {
      throw new ModelException(file + ": the chat template is empty; restore it or remove it");
    }
    try {
      return new Parsed(
          source, new Template(controls.sign(source), Clock.system(ZoneId.systemDefault())));
    } catch (TemplateException e) {
      throw new ModelException(file + ": the chat template is not valid: " + e.getMessage(), e);
    }
  }
}
