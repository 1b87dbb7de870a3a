package dev.baton.router.request;

import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.router.error.ApiException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads request bodies for one served model. */
public record RequestParser(
    List<String> modelNames, int vocabularySize, Limits limits, SamplingDefaults defaults) {
  public RequestParser(String modelName, int vocabularySize, Limits limits) {
    this(List.of(modelName), vocabularySize, limits, SamplingDefaults.NONE);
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
        List.of(new ApiRequest.Input(chat.param(), PromptFields.chat(chat), sampling)),
        n,
        stops().read(body),
        OutputFields.read(body, chat.topLogprobs(), defaults),
        new Structure(chat.toolUse(), ConstraintFields.read(body, chat.response())));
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
            .map(one ->
                new ApiRequest.Input(
                    one.path(),
                    PromptFields.textOrTokens(one, body, vocabularySize),
                    sampling.next()))
            .toList(),
        n,
        stops().read(body),
        OutputFields.read(body, completionLogprobs(body), defaults),
        new Structure(ToolUse.NONE, ConstraintFields.read(body, StructureFields.response(body))));
  }

  private StopFields stops() {
    return new StopFields(limits, vocabularySize);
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
    boolean continues =
        !(inputs.getFirst().prompt() instanceof Prompt.Chat chat) || chat.continues();
    return new ApiRequest(
        endpoint,
        inputs,
        n,
        continues,
        Truncation.read(body),
        Reasoning.read(body),
        stopping,
        output,
        structure,
        priority,
        salt,
        limits.schemas());
  }

  /** The body of {@code /tokenize}: messages, or else a text. */
  public Prompt parseTokenize(byte[] json) {
    Field body = open(json);
    UnsupportedFields.refuseInTokenize(body);
    return body.optional("messages").isPresent()
        ? PromptFields.chat(ChatFields.read(body))
        : PromptFields.text(body.required("prompt"), body);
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
    if (!name.isEmpty() && !modelNames.contains(name)) {
      throw ApiException.unknownModel(name, modelNames);
    }
  }

  private List<Field> batch(Field prompt, int n) {
    boolean several = prompt.json().path(0).isString() || prompt.json().path(0).isArray();
    limits.requireFewChoices((long) n * (several ? prompt.json().size() : 1));
    return several ? prompt.items() : List.of(prompt);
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

  private static @Nullable Integer completionLogprobs(Field body) {
    return body.optional("logprobs")
        .filter(f -> !f.json().isBoolean() || f.bool())
        .map(ChatFields::alternatives)
        .orElse(null);
  }
}
