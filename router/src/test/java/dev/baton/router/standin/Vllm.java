package dev.baton.router.standin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Role;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * vLLM with NixlConnector. A prefill worker holds a prompt's blocks until a decode worker is asked
 * for them.
 */
public final class Vllm extends Engine {
  public static final int CACHED_TOKENS = 4;

  private static final String PARAMS = "kv_transfer_params";
  private static final List<String> LIMITS =
      List.of("max_tokens", "max_completion_tokens", "max_output_tokens", "min_tokens");
  private static final JsonNode REMOTE_DECODE =
      JsonMapper.shared()
          .readTree(
              """
              {"do_remote_decode": true, "do_remote_prefill": false, "remote_engine_id": null,
               "remote_block_ids": null, "remote_host": null, "remote_port": null}\
              """);

  /** The prefill requests whose blocks are held, by the parameters that name them. */
  public final Map<JsonNode, Exchange> held = new ConcurrentHashMap<>();

  /** Whether it is a release that tells the decode worker of the prefill's cache hit. */
  public volatile boolean passesCachedTokens;

  public Vllm(String model, String key, Role... roles) {
    super(model, key, roles);
  }

  @Override
  public void reset() {
    super.reset();
    held.clear();
    passesCachedTokens = true;
  }

  @Override
  protected void check(Role role, Exchange request) {
    ObjectNode body = request.body();
    assertThat(body.propertyNames())
        .filteredOn(name -> name.matches("(?i).*(_transfer_|bootstrap_|_rank).*"))
        .containsExactly(PARAMS);
    assertThat(body.path("n").asInt(1) * prompts(body).size())
        .as("the sequences of one hand-off")
        .isEqualTo(1);
    if (role == Role.PREFILL) {
      assertThat(body.get(PARAMS)).isEqualTo(REMOTE_DECODE);
      assertThat(body.required("stream").booleanValue()).isFalse();
      boolean isResponse = request.route.equals("/v1/responses");
      assertThat(body.propertyNames())
          .contains(isResponse ? "max_output_tokens" : "max_tokens")
          .doesNotContain("stream_options");
      assertThat(body.path("store").asBoolean(isResponse)).as("it is stored").isFalse();
      LIMITS.forEach(limit -> assertThat(body.path(limit).asInt(0)).isLessThanOrEqualTo(1));
    } else {
      Exchange prefill = held.remove(body.get(PARAMS));
      assertThat(prefill).as("a prefill whose parameters these are, not yet used").isNotNull();
      assertThat(request.route).isEqualTo(prefill.route);
      assertThat(request.headers.get("x-request-id"))
          .isEqualTo(prefill.headers.get("x-request-id"));
      assertThat(common(body)).isEqualTo(common(prefill.body()));
    }
  }

  private static JsonNode common(ObjectNode body) {
    return body.remove(LIMITS)
        .remove(List.of(PARAMS, "stream", "stream_options", "store", "background"));
  }

  @Override
  public void usual(Role role, Exchange request) throws IOException {
    if (role == Role.DECODE) {
      generate(
          request,
          request.body().get(PARAMS).path("remote_prefill_cached_tokens").asInt(PROMPT_TOKENS));
      return;
    }
    String params =
        "{'do_remote_prefill':true,'remote_block_ids':[[3,4]],'remote_request_id':'%s','remote_blocks_expiry_time':1.50%s}"
            .formatted(
                UUID.randomUUID(),
                passesCachedTokens ? ",'remote_prefill_cached_tokens':" + CACHED_TOKENS : "");
    held.put(JsonMapper.shared().readTree(params.replace('\'', '"')), request);
    String usage =
        switch (request.route) {
          case "/v1/responses" -> "{'input_tokens_details':{'cached_tokens':%d}}";
          case "/v1/messages" -> "{'cache_read_input_tokens':%d}";
          default -> "{'prompt_tokens_details':{'cached_tokens':%d}}";
        };
    request.answer(
        200,
        "{'choices':[{'text':'discarded'}],'usage':%s,'%s':%s}"
            .formatted(usage.formatted(CACHED_TOKENS), PARAMS, params));
  }
}
