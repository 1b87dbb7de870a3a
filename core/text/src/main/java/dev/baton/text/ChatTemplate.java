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
  private record Parsed(String source, Template template) {}

  private final Parsed usual;
  private final Parsed withTools;
  private final Map<String, String> namedTokens;

  private ChatTemplate(Parsed usual, Parsed withTools, Map<String, String> namedTokens) {
    this.usual = usual;
    this.withTools = withTools;
    this.namedTokens = namedTokens;
  }

  /** Empty for a model without a template; a {@link ModelException} for a broken one. */
  public static Optional<ChatTemplate> of(ModelFolder folder) {
    Path path = folder.path();
    Optional<Parsed> usual = fromFile(path.resolve("chat_template.jinja"));
    Optional<Parsed> tools = fromFile(path.resolve("additional_chat_templates/tool_use.jinja"));
    if (usual.isEmpty()) {
      JsonFile settings = JsonFile.readIfPresent(path.resolve("tokenizer_config.json"));
      usual = fromSettings(settings, "default");
      tools = fromSettings(settings, "tool_use");
    }
    if (usual.isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new ChatTemplate(usual.get(), tools.orElse(usual.get()), folder.namedTokens()));
  }

  /**
   * The prompt, special tokens included. Values are those of JSON: maps, lists, strings, numbers,
   * booleans and null.
   *
   * @param variables such as {@code add_generation_prompt} and {@code tools}
   * @throws TemplateException if the template refuses the messages or fails on them
   */
  public String render(
      List<? extends Map<String, ? extends @Nullable Object>> messages,
      Map<String, ? extends @Nullable Object> variables) {
    Map<String, @Nullable Object> all = new HashMap<>(namedTokens);
    all.put("add_generation_prompt", false);
    all.put("tools", null);
    all.put("documents", null);
    all.putAll(variables);
    all.put("messages", messages);
    return (all.get("tools") == null ? usual : withTools).template().render(all);
  }

  /** Empty if the template shows the model no tools, or has calls in a format that is not known. */
  public Optional<ToolFormat> toolFormat() {
    return ToolFormat.of(withTools.source());
  }

  /** Whether it is a reasoning model's. */
  public boolean knowsThinking() {
    return usual.source().contains(Thinking.OPEN) || usual.source().contains(Thinking.CLOSE);
  }

  private static Optional<Parsed> fromFile(Path file) {
    try {
      return Files.exists(file)
          ? Optional.of(parse(file, Files.readString(file)))
          : Optional.empty();
    } catch (IOException e) {
      throw new ModelException("Cannot read " + file + ": " + e, e);
    }
  }

  /** The setting is one template, or a list of named ones. */
  private static Optional<Parsed> fromSettings(JsonFile settings, String name) {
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
        .map(entry -> parse(settings.path(), entry.text(key, "")));
  }

  private static Parsed parse(Path file, String text) {
    // Editors on Windows write a byte order mark, which would open every prompt.
    String source = text.replaceFirst("^\uFEFF", "");
    if (source.isBlank()) {
      throw new ModelException(file + ": the chat template is empty; restore it or remove it");
    }
    try {
      return new Parsed(source, new Template(source, Clock.system(ZoneId.systemDefault())));
    } catch (TemplateException e) {
      throw new ModelException(file + ": the chat template is not valid: " + e.getMessage(), e);
    }
  }
}
