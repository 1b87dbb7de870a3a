package dev.baton.router.prompt;

import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Sampling;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Limits;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.RequestParser;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.text.ChatTemplate;
import dev.baton.text.TemplateException;
import dev.baton.text.Tokenizer;
import dev.baton.text.reply.ReplyFormat;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/** The model as the router needs it: its name, template and tokenizer. Thread-safe. */
public final class ServedModel implements AutoCloseable {
  /** OpenAI's default for text completions. A chat answer may fill the context. */
  private static final int DEFAULT_COMPLETION_TOKENS = 16;

  private final RequestParser parser;
  private final Vocabulary vocabulary;
  private final Tokenizer tokenizer;
  private final Optional<ChatTemplate> template;
  private final AnswerForms forms;
  private final int[] eosTokens;
  private final int longestTokenBytes;

  public ServedModel(String name, Limits limits, ModelFolder folder) {
    this(name, limits, folder, SamplingDefaults.NONE);
  }

  public ServedModel(String name, Limits limits, ModelFolder folder, SamplingDefaults defaults) {
    this.parser = new RequestParser(name, folder.config().vocabSize(), limits, defaults);
    this.vocabulary = folder.vocabulary();
    this.template = ChatTemplate.of(folder);
    this.forms = new AnswerForms(template);
    this.tokenizer = Tokenizer.open(folder);
    this.eosTokens = folder.eosTokens().stream().mapToInt(Integer::intValue).sorted().toArray();
    this.longestTokenBytes =
        IntStream.range(0, vocabulary.size())
            .map(id -> vocabulary.bytes(id).length)
            .max()
            .orElse(1);
  }

  public String name() {
    return parser.modelName();
  }

  public RequestParser parser() {
    return parser;
  }

  public Vocabulary vocabulary() {
    return vocabulary;
  }

  /** Renders and tokenizes, which can take long: never call it on an event loop. */
  public Job prepare(String requestId, ApiRequest request, int contextLimit) {

    int least = Objects.equals(request.stopping().maxTokens(), 0) ? 0 : 1;
    List<ApiRequest.Input> inputs = request.inputs();
    ReplyFormat reply = ReplyFormat.TEXT;
    if (inputs.getFirst()
        instanceof ApiRequest.Input(String param, Prompt.Chat chat, Sampling sampling)) {
      Prompt.Text rendered = render(chat);
      inputs = List.of(new ApiRequest.Input(param, rendered, sampling));
      reply = forms.ofChat(request.structure(), rendered.text());
    }
    JobBuilder job =
        new JobBuilder(requestId, request, reply, stopTokens(request.stopping()), parser.limits());
    for (ApiRequest.Input input : inputs) {
      int[] tokens = promptTokens(input, least, contextLimit);
      job.addChoices(input, tokens, maxTokens(request, tokens.length, contextLimit));
      if (request.output().echo()) {
        String text =
            input.prompt() instanceof Prompt.Text given ? given.text() : detokenize(tokens);
        job.addEcho(Echo.of(text, tokens, vocabulary));
      }
    }
    return job.build();
  }

  private int[] promptTokens(ApiRequest.Input input, int leastAnswer, int contextLimit) {
    String param = input.param();
    int[] tokens =
        input.prompt() instanceof Prompt.Text text
            ? encode(text, param, contextLimit)
            : tokenize(input.prompt());
    if (tokens.length == 0) {
      throw ApiException.invalid(param, "must make at least one token");
    }
    if (tokens.length + leastAnswer > contextLimit) {
      throw tooLong(
          param,
          contextLimit,
          "the prompt has %d and the answer needs %d".formatted(tokens.length, leastAnswer));
    }
    return tokens;
  }

  /** As slow as {@link #prepare}. The result may be empty or longer than the context. */
  public int[] tokenize(Prompt prompt) {
    return switch (prompt) {
      case Prompt.Tokens given -> given.ids();
      case Prompt.Text text -> tokenizer.encode(text.text(), text.addSpecialTokens());
      case Prompt.Chat chat -> tokenize(render(chat));
    };
  }

  /** Special tokens appear by name. */
  public String detokenize(int[] tokens) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    IntStream.of(tokens).forEach(id -> bytes.writeBytes(vocabulary.bytes(id)));
    String text = bytes.toString(StandardCharsets.UTF_8);
    return vocabulary.prefixesSpace() && text.startsWith(" ") ? text.substring(1) : text;
  }

  private Prompt.Text render(Prompt.Chat chat) {
    if (template.isEmpty()) {
      String message = "The model has no chat template, so it can only serve /v1/completions.";
      throw ApiException.badRequest("no_chat_template", "messages", message);
    }
    try {
      String text = template.get().render(chat.messages(), chat.variables());
      return new Prompt.Text(text, chat.addSpecialTokens());
    } catch (TemplateException e) {
      String message = "The model's chat template refuses these messages: " + e.getMessage();
      throw ApiException.badRequest("invalid_value", "messages", message);
    }
  }

  private int[] encode(Prompt.Text prompt, String param, int contextLimit) {
    // Tokenizing megabytes takes seconds, so text that cannot fit is refused by its length.
    int characters = prompt.text().length();
    if (characters > (long) contextLimit * longestTokenBytes) {
      throw tooLong(param, contextLimit, "the prompt has %d characters".formatted(characters));
    }
    return tokenize(prompt);
  }

  private int maxTokens(ApiRequest request, int promptTokens, int contextLimit) {
    int room = contextLimit - promptTokens;
    Integer asked = request.stopping().maxTokens();
    if (asked == null) {
      boolean chat = request.endpoint() == Endpoint.CHAT;
      return Math.min(room, chat ? parser.defaults().maxChatTokens() : DEFAULT_COMPLETION_TOKENS);
    }
    if (asked > room) {
      throw tooLong(
          "max_tokens",
          contextLimit,
          "the prompt has %d, which leaves %d for the answer and not the %d asked for"
              .formatted(promptTokens, room, asked));
    }
    return asked;
  }

  private int[] stopTokens(ApiRequest.Stopping stopping) {
    IntStream eos = stopping.ignoreEos() ? IntStream.empty() : IntStream.of(eosTokens);
    return IntStream.concat(eos, IntStream.of(stopping.tokens())).distinct().toArray();
  }

  private static ApiException tooLong(String param, int contextLimit, String detail) {
    String message =
        "This model's maximum context length is %d tokens, but %s.".formatted(contextLimit, detail);
    return ApiException.badRequest("context_length_exceeded", param, message);
  }

  @Override
  public void close() {
    tokenizer.close();
  }
}
