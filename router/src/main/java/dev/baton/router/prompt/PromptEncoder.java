package dev.baton.router.prompt;

import dev.baton.text.PieceCache;
import dev.baton.router.memory.Shares;
import org.jspecify.annotations.Nullable;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Prompt;
import dev.baton.text.ChatTemplate;
import dev.baton.text.PromptText;
import dev.baton.text.TemplateException;
import dev.baton.text.Tokenizer;
import dev.baton.text.UncuttableTextException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.stream.IntStream;

/** Messages to text, text to token ids and back, with the API's errors. Thread-safe. */
final class PromptEncoder implements AutoCloseable {
  private final Vocabulary vocabulary;
  private final int modelTokens;
  private final Optional<ChatTemplate> template;
  private final Tokenizer tokenizer;
  private final PieceCache cache = new PieceCache(Shares.TOKENIZED);
  private final int longestTokenBytes;

  PromptEncoder(ModelFolder folder, Optional<ChatTemplate> template) {
    this.vocabulary = folder.vocabulary();
    this.modelTokens = folder.config().vocabSize();
    this.template = template;
    this.tokenizer = Tokenizer.open(folder);
    this.longestTokenBytes =
        IntStream.range(0, vocabulary.size())
            .map(id -> vocabulary.bytes(id).length)
            .max()
            .orElse(1);
  }

  PromptText render(Prompt.Chat chat) {
    if (template.isEmpty()) {
      String message = "The model has no chat template, so it can only serve /v1/completions.";
      throw ApiException.badRequest("no_chat_template", "messages", message);
    }
    try {
      return template.get().prompt(chat.messages(), chat.variables());
    } catch (TemplateException e) {
      String message = "The model's chat template refuses these messages: " + e.getMessage();
      throw ApiException.badRequest("invalid_value", "messages", message);
    }
  }

  /** All of a text's ids, whatever the context holds, unless they are more than the limit. */
  int[] encode(String param, PromptText text, boolean addSpecial, int limit) {
    int[] tokens = encodeUpTo(param, text, addSpecial, limit, PieceCache.Partition.NONE);
    if (tokens.length > limit) {
      throw ApiException.invalid(
          param, "makes more than %d tokens; send it in parts".formatted(limit));
    }
    return tokens;
  }

  /** The ids of a text that the model can take. The work ends with the context. */
  int[] encodeWithin(String param, PromptText text, boolean addSpecial, int contextLimit, @Nullable String salt) {
    int characters = text.text().length();
    if (characters > (long) contextLimit * longestTokenBytes) {
      throw tooLong(param, contextLimit, "the prompt has %d characters".formatted(characters));
    }
    int[] tokens = encodeUpTo(param, text, addSpecial, contextLimit, new PieceCache.Partition(cache, salt));
    if (tokens.length > contextLimit) {
      throw tooLong(param, contextLimit, "the prompt has %d or more".formatted(tokens.length));
    }
    for (int id : tokens) {
      if (id >= modelTokens) {
        throw ApiException.invalid(
            param,
            "holds %s, a token that the tokenizer has but the model lacks"
                .formatted(decode(new int[] {id})));
      }
    }
    return tokens;
  }

  private int[] encodeUpTo(String param, PromptText text, boolean addSpecial, int limit, PieceCache.Partition known) {
    try {
      return tokenizer.encode(text, addSpecial, limit, known);
    } catch (UncuttableTextException e) {
      throw ApiException.invalid(param, String.valueOf(e.getMessage()));
    }
  }

  /** Special tokens appear by name. */
  String decode(int[] tokens) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    for (int id : tokens) {
      bytes.writeBytes(vocabulary.bytes(id));
    }
    String text = bytes.toString(StandardCharsets.UTF_8);
    return vocabulary.prefixesSpace() && text.startsWith(" ") ? text.substring(1) : text;
  }

  static ApiException tooLong(String param, int contextLimit, String detail) {
    String message =
        "This model's maximum context length is %d tokens, but %s.".formatted(contextLimit, detail);
    return ApiException.badRequest("context_length_exceeded", param, message);
  }

  @Override
  public void close() {
    tokenizer.close();
  }
}
