package dev.baton.router.request;

import dev.baton.protocol.Generation;
import dev.baton.router.error.ApiException;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads request bodies for one served model. */
public record RequestParser(
    String modelName, int vocabularySize, Limits limits, SamplingDefaults defaults) {
  public RequestParser(String modelName, int vocabularySize, Limits limits) {
    this(modelName, vocabularySize, limits, SamplingDefaults.NONE);
  }

  public ApiRequest parse(Endpoint endpoint, byte[] json) {
    Field body = open(json);
    UnsupportedFields.refuse(body);
    int n = body.optional("n").map(f -> f.integer(1, limits.maxN())).orElse(1);
    UnsupportedFields.refuseRanking(body, n);
    SamplingFields sampling = new SamplingFields(body, vocabularySize, defaults);
    List<ApiRequest.Input> inputs =
        endpoint == Endpoint.CHAT
            ? List.of(new ApiRequest.Input("messages", ChatMessages.read(body), sampling.next()))
            : batch(body.required("prompt"), n).stream()
                .map(one -> new ApiRequest.Input(one.path(), prompt(one, body), sampling.next()))
                .toList();
    String salt = body.optional("cache_salt").map(RequestParser::cacheSalt).orElse(null);
    int priority =
        body.optional("priority")
            .map(f -> f.integer(Integer.MIN_VALUE, Integer.MAX_VALUE))
            .orElse(0);
    return new ApiRequest(
        endpoint,
        inputs,
        n,
        stopping(body),
        output(endpoint, body),
        StructureFields.read(endpoint, body),
        priority,
        salt,
        limits.schemas());
  }

  /** The body of {@code /tokenize}: messages, or else a text. */
  public Prompt parseTokenize(byte[] json) {
    Field body = open(json);
    UnsupportedFields.refuse(body);
    return body.optional("messages").isPresent()
        ? ChatMessages.read(body)
        : new Prompt.Text(body.required("prompt").text(), body.flag("add_special_tokens", true));
  }

  public int[] parseDetokenize(byte[] json) {
    return open(json).required("tokens").tokenIds(vocabularySize);
  }

  private Field open(byte[] json) {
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

  private ApiRequest.Stopping stopping(Field body) {
    Integer maxTokens =
        body.optional("max_completion_tokens")
            .or(() -> body.optional("max_tokens"))
            .map(f -> f.integer(body.flag("echo", false) ? 0 : 1, Integer.MAX_VALUE))
            .orElse(null);
    List<String> strings = body.optional("stop").map(this::stopStrings).orElse(List.of());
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

  private static ApiRequest.Output output(Endpoint endpoint, Field body) {
    boolean echo = body.flag("echo", false);
    if (echo && endpoint == Endpoint.CHAT) {
      throw body.required("echo").unsupported("only /v1/completions can repeat its prompt");
    }
    return new ApiRequest.Output(
        body.flag("stream", false),
        body.optional("stream_options").map(f -> f.flag("include_usage", false)).orElse(false),
        endpoint == Endpoint.CHAT ? chatLogprobs(body) : completionLogprobs(body),
        body.flag("return_tokens_as_token_ids", false),
        echo);
  }

  private static @Nullable Integer chatLogprobs(Field body) {
    int alternatives = alternatives(body.optional("top_logprobs")).orElse(0);
    if (body.flag("logprobs", false)) {
      return alternatives;
    }
    if (alternatives > 0) {
      throw ApiException.invalid("top_logprobs", "needs 'logprobs' to be true");
    }
    return null;
  }

  private static @Nullable Integer completionLogprobs(Field body) {
    Optional<Field> logprobs = body.optional("logprobs");
    return alternatives(logprobs.filter(f -> !f.json().isBoolean() || f.bool())).orElse(null);
  }

  private static Optional<Integer> alternatives(Optional<Field> count) {
    return count.map(f -> f.integer(0, Generation.MAX_TOP_LOGPROBS));
  }
}
