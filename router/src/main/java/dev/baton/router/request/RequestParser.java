package dev.baton.router.request;

import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.router.error.ApiException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads request bodies for one served model. */
public record RequestParser(
    String modelName, int vocabularySize, Limits limits, SamplingDefaults defaults) {
  public RequestParser(String modelName, int vocabularySize, Limits limits) {
    this(modelName, vocabularySize, limits, SamplingDefaults.NONE);
  }

  public ApiRequest parseChat(byte[] json) {
    return parse(ChatFields.read(open(json)));
  }

  /** The one way from a conversation to a request, whichever API it came by. */
  public ApiRequest parse(ChatRequest chat) {
    Field body = chat.body();
    int n = choices(body);
    Sampling sampling = new SamplingFields(body, vocabularySize, defaults).next();
    return request(
        chat.endpoint(),
        body,
        List.of(new ApiRequest.Input(chat.param(), prompt(chat), sampling)),
        n,
        stopping(body, chat.maxTokens(), chat.stop()),
        output(body, chat.topLogprobs()),
        new Structure(chat.toolUse(), chat.response()));
  }

  public ApiRequest parseCompletion(byte[] json) {
    Field body = open(json);
    int n = choices(body);
    ToolUse tools = StructureFields.toolUse(body);
    if (!tools.allowed().isEmpty()) {
      throw body.required("tools").unsupported("only /v1/chat/completions can call tools");
    }
    SamplingFields sampling = new SamplingFields(body, vocabularySize, defaults);
    return request(
        Endpoint.COMPLETIONS,
        body,
        batch(body.required("prompt"), n).stream()
            .map(one -> new ApiRequest.Input(one.path(), prompt(one, body), sampling.next()))
            .toList(),
        n,
        stopping(body, ChatFields.maxTokens(body), body.optional("stop").orElse(null)),
        output(body, completionLogprobs(body)),
        new Structure(ToolUse.NONE, StructureFields.response(body)));
  }

  private int choices(Field body) {
    UnsupportedFields.refuse(body);
    int n = body.optional("n").map(f -> f.integer(1, limits.maxN())).orElse(1);
    UnsupportedFields.refuseRanking(body, n);
    return n;
  }

  private ApiRequest request(
      Endpoint endpoint,
      Field body,
      List<ApiRequest.Input> inputs,
      int n,
      ApiRequest.Stopping stopping,
      ApiRequest.Output output,
      Structure structure) {
    String salt = body.optional("cache_salt").map(RequestParser::cacheSalt).orElse(null);
    int priority =
        body.optional("priority")
            .map(f -> f.integer(Integer.MIN_VALUE, Integer.MAX_VALUE))
            .orElse(0);
    return new ApiRequest(
        endpoint, inputs, n, stopping, output, structure, priority, salt, limits.schemas());
  }

  /** The body of {@code /tokenize}: messages, or else a text. */
  public Prompt parseTokenize(byte[] json) {
    Field body = open(json);
    UnsupportedFields.refuse(body);
    return body.optional("messages").isPresent()
        ? prompt(ChatFields.read(body))
        : new Prompt.Text(body.required("prompt").text(), body.flag("add_special_tokens", true));
  }

  private static Prompt.Chat prompt(ChatRequest chat) {
    Field body = chat.body();
    Map<String, Object> variables = new LinkedHashMap<>();
    variables.put("add_generation_prompt", body.flag("add_generation_prompt", true));
    body.optional("enable_thinking").ifPresent(on -> variables.put("enable_thinking", on.bool()));
    body.optional("chat_template_kwargs").ifPresent(given -> variables.putAll(variables(given)));
    List<Tool> tools = chat.toolUse().offered();
    if (!tools.isEmpty()) {
      variables.put("tools", tools.stream().map(Tool::definition).toList());
    }
    return new Prompt.Chat(
        chat.messages().stream().map(Message::forTemplate).toList(),
        variables,
        body.flag("add_special_tokens", false));
  }

  private static Map<String, Object> variables(Field given) {
    if (given.optional("messages").isPresent()) {
      throw given.invalid("may not set 'messages'");
    }
    return given.members();
  }

  public int[] parseDetokenize(byte[] json) {
    return open(json).required("tokens").tokenIds(vocabularySize);
  }

  /** A body as JSON, which names this model or none. */
  public Field open(byte[] json) {
    Field body = JsonBody.read(json, limits);
    body.optional("model").map(Field::text).ifPresent(this::requireServed);
    return body;
  }

  /** Throws a 404 unless clients may call the served model by this name. */
  private void requireServed(String name) {
    if (!name.isEmpty() && !name.equals(modelName)) {
      throw ApiException.unknownModel(name, List.of(modelName));
    }
  }

  private List<Field> batch(Field prompt, int n) {
    boolean several = prompt.json().path(0).isString() || prompt.json().path(0).isArray();
    limits.requireFewChoices((long) n * (several ? prompt.json().size() : 1));
    return several ? prompt.items() : List.of(prompt);
  }

  private Prompt prompt(Field prompt, Field body) {
    if (prompt.json().isString()) {
      return new Prompt.Text(prompt.text(), body.flag("add_special_tokens", true));
    }
    if (prompt.json().isArray()) {
      return new Prompt.Tokens(prompt.tokenIds(vocabularySize));
    }
    throw prompt.mismatch("a string or an array of token ids");
  }

  /** An empty one is refused, not taken for none: its sender expects a cache of its own. */
  private static String cacheSalt(Field field) {
    String salt = field.text();
    if (salt.isEmpty() || salt.length() > Generation.MAX_SALT_LENGTH) {
      throw field.invalid(
          "must have from 1 to %d characters".formatted(Generation.MAX_SALT_LENGTH));
    }
    return salt;
  }

  private ApiRequest.Stopping stopping(Field body, @Nullable Field limit, @Nullable Field stop) {
    Integer maxTokens =
        limit == null ? null : limit.integer(body.flag("echo", false) ? 0 : 1, Integer.MAX_VALUE);
    List<String> strings = stop == null ? List.of() : stopStrings(stop);
    int[] tokens =
        body.optional("stop_token_ids")
            .map(f -> fewEnough(f).tokenIds(vocabularySize))
            .orElse(new int[0]);
    return new ApiRequest.Stopping(maxTokens, strings, tokens, body.flag("ignore_eos", false));
  }

  private List<String> stopStrings(Field stop) {
    List<Field> fields = stop.json().isArray() ? fewEnough(stop).items() : List.of(stop);
    for (Field field : fields) {
      if (field.text().length() > limits.maxStopLength()) {
        throw field.invalid("may have at most %d characters".formatted(limits.maxStopLength()));
      }
    }
    return fields.stream().map(Field::text).filter(text -> !text.isEmpty()).toList();
  }

  private Field fewEnough(Field stops) {
    if (stops.json().size() > limits.maxStops()) {
      throw stops.invalid("may have at most %d entries".formatted(limits.maxStops()));
    }
    return stops;
  }

  private static ApiRequest.Output output(Field body, @Nullable Integer topLogprobs) {
    return new ApiRequest.Output(
        body.flag("stream", false),
        body.optional("stream_options").map(f -> f.flag("include_usage", false)).orElse(false),
        topLogprobs,
        body.flag("return_tokens_as_token_ids", false),
        body.flag("echo", false));
  }

  private static @Nullable Integer completionLogprobs(Field body) {
    return body.optional("logprobs")
        .filter(f -> !f.json().isBoolean() || f.bool())
        .map(ChatFields::alternatives)
        .orElse(null);
  }
}
