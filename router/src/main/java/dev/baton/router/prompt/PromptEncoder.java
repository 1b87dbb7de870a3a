package dev.baton.router.prompt;

import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.router.error.ApiException;
import dev.baton.router.memory.Shares;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.Truncation;
import dev.baton.text.ChatTemplate;
import dev.baton.text.PieceCache;
import dev.baton.text.PromptText;
import dev.baton.text.Tokenizer;
import dev.baton.text.UncuttableTextException;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** Messages to text, text to token ids and back, with the API's errors. Thread-safe. */
final class PromptEncoder implements AutoCloseable {
  /** A text that is to be truncated may make this many tokens, or one for each character. */
  private static final int FREE_TOKENS = 1 << 20;

  /** One for all models, since the share is the router's. Its keys name the tokenizer. */
  private static final PieceCache CACHE = new PieceCache(Shares.TOKENIZED);

  private final Vocabulary vocabulary;
  private final int modelTokens;
  private final Optional<ChatRenderer> renderer;
  private final Tokenizer tokenizer;
  private final int longestTokenBytes;

  PromptEncoder(ModelFolder folder, Optional<ChatTemplate> template) {
    this.vocabulary = folder.vocabulary();
    this.modelTokens = folder.config().vocabSize();
    this.renderer = template.map(ChatRenderer::new);
    this.tokenizer = Tokenizer.open(folder);
    this.longestTokenBytes =
        IntStream.range(0, vocabulary.size())
            .map(id -> vocabulary.bytes(id).length)
            .max()
            .orElse(1);
  }

  PromptText render(Prompt.Chat chat) {
    if (renderer.isEmpty()) {
      String message = "The model has no chat template, so it can only serve /v1/completions.";
      throw ApiException.badRequest("no_chat_template", "messages", message);
    }
    return renderer.get().render(chat);
  }

  /** All of a text's ids, whatever the context holds, unless they are more than the limit. */
  int[] encode(String param, PromptText text, boolean addSpecial, int limit) {
    return encodeAll(param, text, addSpecial, limit, PieceCache.Partition.NONE);
  }

  private int[] encodeAll(
      String param, PromptText text, boolean addSpecial, int limit, PieceCache.Partition known) {
    int[] tokens = encodeUpTo(param, text, addSpecial, limit, known);
    if (tokens.length > limit) {
      throw ApiException.invalid(
          param, "makes more than %d tokens; send it in parts".formatted(limit));
    }
    return tokens;
  }

  /** The ids of a request's text, or of as much of it as the request keeps. */
  int[] encodeFor(
      ApiRequest request, String param, PromptText text, boolean addSpecial, int contextLimit) {
    PieceCache.Partition known = new PieceCache.Partition(CACHE, request.cacheSalt());
    if (request.truncation() == null) {
      return servable(param, encodeWithin(param, text, addSpecial, contextLimit, known));
    }
    int[] all =
        encodeAll(param, text, addSpecial, Math.max(FREE_TOKENS, text.text().length()), known);
    return servable(param, truncate(request, all, addSpecial, contextLimit));
  }

  /** {@code framed} tells whether the tokenizer has added its special tokens. */
  int[] truncate(ApiRequest request, int[] tokens, boolean framed, int contextLimit) {
    Truncation truncation = request.truncation();
    if (truncation == null) {
      return tokens;
    }
    int room = contextLimit - Objects.requireNonNullElse(request.stopping().maxTokens(), 1);
    return framed
        ? truncation.apply(tokens, room, tokenizer.openingTokens(), tokenizer.closingTokens())
        : truncation.apply(tokens, room, 0, 0);
  }

  /** The work ends with the context. */
  private int[] encodeWithin(
      String param,
      PromptText text,
      boolean addSpecial,
      int contextLimit,
      PieceCache.Partition known) {
    int characters = text.text().length();
    if (characters > (long) contextLimit * longestTokenBytes) {
      throw tooLong(param, contextLimit, "the prompt has %d characters".formatted(characters));
    }
    int[] tokens = encodeUpTo(param, text, addSpecial, contextLimit, known);
    if (tokens.length > contextLimit) {
      throw tooLong(param, contextLimit, "the prompt has %d or more".formatted(tokens.length));
    }
    return tokens;
  }

  private int[] servable(String param, int[] tokens) {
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

  private int[] encodeUpTo(
      String param, PromptText text, boolean addSpecial, int limit, PieceCache.Partition known) {
    try {
      return tokenizer.encode(text, addSpecial, limit, known);
    } catch (UncuttableTextException e) {
      throw ApiException.invalid(param, String.valueOf(e.getMessage()));
    }
  }

  /** The ids of a mark that the model writes, without the space that a tokenizer may put first. */
  List<Integer> mark(String text) {
    return IntStream.of(tokenizer.encode(text, false))
        .dropWhile(id -> vocabulary.prefixesSpace() && decode(new int[] {id}).isEmpty())
        .boxed()
        .toList();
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
