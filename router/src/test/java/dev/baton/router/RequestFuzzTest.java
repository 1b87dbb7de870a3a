package dev.baton.router;

import static dev.baton.router.Scripts.says;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.router.fuzz.Fuzz;
import java.net.http.HttpRequest.BodyPublishers;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

@Tag("slow")
class RequestFuzzTest {
  private static final String BYSTANDER = "bystander";
  private static final String STORY = "Once upon a time, é😀. ".repeat(20);

  @RegisterExtension static final Rig rig = Rig.SHARED;

  private static final class Refused extends Exception {}

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          /v1/completions      | {'prompt':['a','b'],'n':2,'echo':true,'logprobs':2,'max_tokens':3,'stop':['k'],'model':'test/tiny','return_tokens_as_token_ids':false}
          /v1/completions      | {'prompt':[[5,6]],'stream':true,'stream_options':{'include_usage':true},'temperature':1,'top_p':1,'top_k':4,'min_p':0.1,'seed':1,'presence_penalty':1,'repetition_penalty':1,'logit_bias':{'5':1},'min_tokens':1,'stop_token_ids':[7],'cache_salt':'s','priority':1}
          /v1/chat/completions | {'messages':[{'role':'user','content':[{'type':'text','text':'a'}],'name':'n'},{'role':'assistant','content':'b','reasoning_content':'c','tool_calls':[{'id':'1','type':'function','function':{'name':'f','arguments':'{}'}}]},{'role':'tool','content':'d','tool_call_id':'1'}]}
          /v1/chat/completions | {'messages':[{'role':'user','content':'a'}],'max_completion_tokens':3,'logprobs':true,'top_logprobs':1,'stream':true,'chat_template_kwargs':{'enable_thinking':false,'bos_token':'a'},'add_generation_prompt':true}
          /tokenize            | {'messages':[{'role':'user','content':'a'}],'prompt':'b','add_special_tokens':true}
          /detokenize          | {'tokens':[5,6,7]}
          """)
  void noBodyCausesAServerErrorOrDisturbsAnotherStream(String route, String body) {
    Sinks.Many<Boolean> steps = Sinks.many().unicast().onBackpressureBuffer();
    rig.script(order ->
        BYSTANDER.equals(order.generation().cacheSalt())
            ? Flux.zip(says(rig.spell(STORY)).apply(order), steps.asFlux(), (event, _) -> event)
            : says(rig.spell("ok")).apply(order));
    CompletableFuture<Reply> bystander =
        rig.completeAsync(",'stream':true,'max_tokens':1000,'cache_salt':'" + BYSTANDER + "'");
    await().until(() -> rig.openStreams() == 1);

    JsonNode valid = JsonMapper.shared().readTree(body.replace('\'', '"'));
    Fuzz.run(
        300,
        mutator -> mutator.json(valid),
        bytes -> {
          var _ = steps.tryEmitNext(true);
          send(route, bytes);
        },
        Refused.class);

    for (int left = 1000; left > 0; left--) {
      var _ = steps.tryEmitNext(true);
    }
    assertThat(bystander.join().text()).isEqualTo(STORY);
    assertThat(bystander.join().isDone()).isTrue();
  }

  private static void send(String route, byte[] body) throws Refused {
    Reply reply = rig.send(rig.request(route).POST(BodyPublishers.ofByteArray(body))).join();
    rig.takeOrders();
    if (reply.status() != 200) {
      assertThat(reply.status()).as(reply.http().body()).isIn(400, 404, 413);
      assertThat(reply.json().at("/error/message").asString()).isNotBlank();
      throw new Refused();
    }
    assertThat(reply.parts()).isNotEmpty().noneMatch(part -> part.has("error"));
  }
}
