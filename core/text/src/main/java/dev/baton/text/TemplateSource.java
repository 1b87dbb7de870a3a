package dev.baton.text;

import dev.baton.model.JsonFile;
import dev.baton.model.ModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** A chat template's text, and the file that has it. */
record TemplateSource(Path file, String text) {
  /** A model may have a template of its own for conversations with tools. */
  record Found(TemplateSource usual, Optional<TemplateSource> withTools) {}

  TemplateSource {
    // Editors on Windows write a byte order mark, which would open every prompt.
    text = text.replaceFirst("^\uFEFF", "");
  }

  /** Looks where transformers does. */
  static Optional<Found> in(Path folder) {
    Optional<TemplateSource> usual = ifPresent(folder.resolve("chat_template.jinja"));
    Optional<TemplateSource> tools =
        ifPresent(folder.resolve("additional_chat_templates/tool_use.jinja"));
    // The second is a vision model's processor's, and some such models have no other.
    for (String file : List.of("tokenizer_config.json", "chat_template.json")) {
      if (usual.isEmpty()) {
        JsonFile settings = JsonFile.readIfPresent(folder.resolve(file));
        usual = fromSettings(settings, "default");
        tools = fromSettings(settings, "tool_use");
      }
    }
    return usual.isEmpty() ? Optional.empty() : Optional.of(new Found(usual.get(), tools));
  }

  static TemplateSource read(Path file) {
    try {
      return new TemplateSource(file, Files.readString(file));
    } catch (IOException e) {
      throw new ModelException("Cannot read the chat template " + file + ": " + e, e);
    }
  }

  private static Optional<TemplateSource> ifPresent(Path file) {
    return Optional.of(file).filter(Files::exists).map(TemplateSource::read);
  }

  /** The setting is one template, or a list of named ones. */
  private static Optional<TemplateSource> fromSettings(JsonFile settings, String name) {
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
        .map(entry -> new TemplateSource(settings.path(), entry.text(key, "")));
  }
}
