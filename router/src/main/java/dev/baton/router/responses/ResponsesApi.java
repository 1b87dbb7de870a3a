package dev.baton.router.responses;

import dev.baton.router.answer.Api;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Lane;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.ChatRequest;
import dev.baton.router.request.CompletionOnlyFields;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Field;
import dev.baton.router.request.Message;
import dev.baton.router.request.Structure;
import dev.baton.router.request.StructureFields;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the body of {@code /v1/responses}, for the client whose history this is. */
public record ResponsesApi(History history) implements Api {
  private static final Map<String, String> HOSTED_FEATURES =
      Map.of(
          "conversation", "send the conversation's items in 'input'",
          "prompt", "send the prompt's text in 'instructions' and 'input'",
          "moderation", "leave it out",
          "messages", "this route takes them as 'input'");

  @Override
  public Reading read(ServedModel model, byte[] json, Lane lane) {
    Field body = model.parser().open(json);
    CompletionOnlyFields.refuse(body);
    refuseHostedFeatures(body);
    Input input = Input.gather(body, history);
    input.requireRoom(json.length, model.parser().limits(), lane);
    List<Message> messages = InputItems.read(body, input.items());
    if (messages.isEmpty()) {
      throw ApiException.invalid("input", "must hold at least one message");
    }
    ResponseTools tools = new ResponseTools(body);
    ResponseSettings settings = ResponseSettings.read(body, tools.targets());
    ApiRequest request =
        model
            .parser()
            .parse(
                new ChatRequest(
                    Endpoint.RESPONSES,
                    body,
                    "input",
                    messages,
                    tools.use(body),
                    response(body),
                    settings.topLogprobs(),
                    false));
    List<Json> kept = settings.stores() ? input.serialized() : List.of();
    return new Reading(
        request,
        job -> new ResponseFormat(job, model, settings, kept, history),
        settings.heapBytes() + kept.stream().mapToLong(Json::size).sum());
  }

  private static void refuseHostedFeatures(Field body) {
    HOSTED_FEATURES.forEach((name, advice) ->
        body.optional(name)
            .ifPresent(field -> {
              throw field.unsupported(advice);
            }));
    if (body.flag("background", false)) {
      throw body.required("background").unsupported("stream the response instead");
    }
    if (!body.list("context_management").isEmpty()) {
      throw body.required("context_management").unsupported("shorten 'input' instead");
    }
    body.optional("text")
        .flatMap(text -> text.optional("verbosity"))
        .filter(verbosity -> !verbosity.text().equals("medium"))
        .ifPresent(verbosity -> {
          throw verbosity.unsupported("ask for it in 'instructions'");
        });
  }

  private static Structure.@Nullable Schema response(Field body) {
    return body.optional("text")
        .flatMap(text -> text.optional("format"))
        .flatMap(format -> StructureFields.format(format, () -> format))
        .orElse(null);
  }
}
