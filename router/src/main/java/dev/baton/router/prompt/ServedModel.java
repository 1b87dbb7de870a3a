package dev.baton.router.prompt;

import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Limits;
import dev.baton.router.request.Prompt;
import dev.baton.router.request.RequestParser;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.text.ChatTemplate;
import dev.baton.text.PromptText;
import dev.baton.text.reply.ReplyFormat;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The model as the router needs it: its name, template and tokenizer. Thread-safe. */
public final class ServedModel implements AutoCloseable {
  private final RequestParser parser;
  private final Vocabulary vocabulary;
  private final PromptEncoder encoder;
  private final AnswerForms forms;
  private final ThinkingBudgets budgets;
  private final int[] eosTokens;

  public ServedModel(String name, Limits limits, ModelFolder folder) {
    this(List.of(name), limits, folder, SamplingDefaults.NONE, ChatTemplate.of(folder));
  }

  public ServedModel(
      List<String> names,
      Limits limits,
      ModelFolder folder,
      SamplingDefaults defaults,
      Optional<ChatTemplate> template) {
    this.parser = new RequestParser(names, folder.config().vocabSize(), limits, defaults);
    this.vocabulary = folder.vocabulary();
    this.forms = new AnswerForms(template);
    this.encoder = new PromptEncoder(folder, template);
    this.budgets = new ThinkingBudgets(template.flatMap(ChatTemplate::reasoning), encoder);
    this.eosTokens =
        Stream.concat(folder.eosTokens().stream(), forms.stopTokens(folder))
            .mapToInt(Integer::intValue)
            .sorted()
            .toArray();
  }

  /** The first of its names, which answers carry whichever the client used. */
  public String name() {
    return parser.modelNames().getFirst();
  }

  public RequestParser parser() {
    return parser;
  }

  public Vocabulary vocabulary() {
    return vocabulary;
  }

  /** Renders and tokenizes, which can take long: never call it on an event loop. */
  public Job prepare(String requestId, ApiRequest request, int contextLimit) {
    AnswerLength length = new AnswerLength(request, parser.defaults(), contextLimit);
    ApiRequest.Input first = request.inputs().getFirst();
    if (first.prompt() instanceof Prompt.Chat chat) {
      PromptText text = encoder.render(chat);
      int[] tokens =
          encoder.encodeFor(request, first.param(), text, chat.addSpecialTokens(), contextLimit);
      String kept = request.truncation() == null ? text.text() : encoder.decode(tokens);
      ReplyFormat reply = forms.ofChat(request.structure(), chat, kept);
      JobBuilder job = newJob(requestId, request, reply);
      job.addChoices(
          first,
          tokens,
          length.maxTokens(first.param(), tokens.length),
          budgets.ofChat(request.reasoning(), reply.thinking()));
      return job.build();
    }
    JobBuilder job = newJob(requestId, request, AnswerForms.ofText(request.structure()));
    for (ApiRequest.Input input : request.inputs()) {
      String param = input.param();
      int[] tokens =
          input.prompt() instanceof Prompt.Text(String text, boolean addSpecial)
              ? encoder.encodeFor(request, param, PromptText.raw(text), addSpecial, contextLimit)
              : encoder.truncate(
                  request, tokenize(input.prompt(), contextLimit), false, contextLimit);
      job.addChoices(
          input,
          tokens,
          length.maxTokens(param, tokens.length),
          budgets.ofText(request.reasoning(), tokens));
      if (request.output().echo()) {
        String text =
            input.prompt() instanceof Prompt.Text given && request.truncation() == null
                ? given.text()
                : encoder.decode(tokens);
        job.addEcho(Echo.of(text, tokens, vocabulary));
      }
    }
    return job.build();
  }

  /** Whether {@link #prepare} will compile a grammar for the request. */
  public boolean needsGrammar(ApiRequest request) {
    return request.inputs().getFirst().prompt() instanceof Prompt.Chat chat
        ? forms.binding(request.structure(), chat) != ReplyFormat.Binding.FREE
        : request.structure().binds();
  }

  private JobBuilder newJob(String requestId, ApiRequest request, ReplyFormat reply) {
    return new JobBuilder(
        requestId, request, reply, stopTokens(request.stopping()), parser.limits());
  }

  /**
   * As slow as {@link #prepare}. The result may be empty or longer than the context.
   *
   * @param limit a text or a chat that makes more tokens is refused
   */
  public int[] tokenize(Prompt prompt, int limit) {
    return switch (prompt) {
      case Prompt.Tokens given -> given.ids();
      case Prompt.Text text ->
          encoder.encode("prompt", PromptText.raw(text.text()), text.addSpecialTokens(), limit);
      case Prompt.Chat chat ->
          encoder.encode("messages", encoder.render(chat), chat.addSpecialTokens(), limit);
    };
  }

  /** Special tokens appear by name. */
  public String detokenize(int[] tokens) {
    return encoder.decode(tokens);
  }

  private int[] stopTokens(ApiRequest.Stopping stopping) {
    IntStream eos = stopping.ignoreEos() ? IntStream.empty() : IntStream.of(eosTokens);
    return IntStream.concat(eos, IntStream.of(stopping.tokens())).distinct().toArray();
  }

  @Override
  public void close() {
    encoder.close();
  }
}
