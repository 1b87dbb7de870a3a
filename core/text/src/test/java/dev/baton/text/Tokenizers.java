package dev.baton.text;

import ai.djl.huggingface.tokenizers.jni.TokenizersLibrary;
import dev.baton.model.ModelFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Variants of the tiny models' tokenizers, and Hugging Face's answer for a file as it is. */
final class Tokenizers {
  private Tokenizers() {}

  static ModelFolder edited(String model, Path folder, Consumer<ObjectNode> edit)
      throws IOException {
    Models.copy(model, folder);
    Path file = folder.resolve("tokenizer.json");
    ObjectNode json = (ObjectNode) Models.JSON.readTree(file);
    edit.accept(json);
    Models.JSON.writeValue(file, json);
    return ModelFolder.open(folder);
  }

  /** Llama 2's tokenizer as it was first published: a normalizer, and no splitter. */
  static void asFirstLlama2(ObjectNode json) {
    json.putNull("pre_tokenizer");
    json.set(
        "normalizer",
        json(
            """
            {'type': 'Sequence', 'normalizers': [{'type': 'Prepend', 'prepend': '▁'},
              {'type': 'Replace', 'pattern': {'String': ' '}, 'content': '▁'}]}
            """));
  }

  static JsonNode json(String singleQuoted) {
    return Models.JSON.readTree(singleQuoted.replace('\'', '"'));
  }

  /** Each text in one call to the library, with the model's BOS. */
  static List<int[]> whole(ModelFolder model, List<String> texts) throws IOException {
    TokenizersLibrary library = NativeLibrary.get();
    long handle = library.createTokenizerFromString(Files.readString(TokenizerJson.in(model)));
    try {
      return texts.stream()
          .map(text -> {
            long encoding = library.encode(handle, text, true);
            long[] ids = library.getTokenIds(encoding);
            library.deleteEncoding(encoding);
            return Arrays.stream(ids).mapToInt(Math::toIntExact).toArray();
          })
          .toList();
    } finally {
      library.deleteTokenizer(handle);
    }
  }
}
