package dev.baton.router.messages;

import dev.baton.router.answer.Api;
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
import dev.baton.router.request.Tool;
import dev.baton.router.request.ToolUse;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the body of {@code /v1/messages}. */
public final class MessagesApi implements Api {
  @Override
  public Reading read(ServedModel model, byte[] json, Lane lane) {
    Field body = model.parser().open(json);
    CompletionOnlyFields.refuse(body);
    refuseHostedFeatures(body);
    List<Message> messages = ContentBlocks.read(body);
    Message last = messages.getLast();
    ApiRequest request =
        model
            .parser()
            .parse(
                new ChatRequest(
                    Endpoint.MESSAGES,
                    body,
                    "messages",
                    messages,
                    toolUse(body),
                    response(body),
                    null,
                    last.role() == Message.Role.ASSISTANT && last.calls().isEmpty()));
    return new Reading(request, job -> new MessageFormat(job, model.name()), 0);
  }

  private static void refuseHostedFeatures(Field body) {
    if (!body.list("mcp_servers").isEmpty()) {
      throw body.required("mcp_servers").unsupported("send the servers' tools in 'tools'");
    }
    body.optional("container")
        .ifPresent(field -> {
          throw field.unsupported("leave it out");
        });
    for (Field edit :
        body.optional("context_management").map(f -> f.list("edits")).orElse(List.of())) {
      // Claude Code sends the one edit that removes nothing.
      if (!edit.json().path("keep").asString("").equals("all")) {
        throw edit.unsupported(
            "Baton does not edit a conversation, so send it as it is to be read");
      }
    }
  }

  private static ToolUse toolUse(Field body) {
    List<Tool> tools = body.list("tools").stream().map(MessagesApi::tool).toList();
    Field choice = body.optional("tool_choice").orElse(null);
    if (choice == null) {
      return ToolUse.auto(tools, false);
    }
    ToolUse use = ToolUse.auto(tools, choice.flag("disable_parallel_tool_use", false));
    Field type = choice.required("type");
    return switch (type.text()) {
      case "auto" -> use;
      case "none" -> use.none();
      case "any" -> use.required(choice);
      case "tool" -> use.forced(choice.required("name"));
      default -> throw type.mismatch("auto, any, tool or none");
    };
  }

  private static Tool tool(Field tool) {
    tool.optional("type")
        .filter(type -> !type.text().equals("custom"))
        .ifPresent(type -> {
          throw type.unsupported("send a tool with its own 'input_schema'");
        });
    if (!tool.list("input_examples").isEmpty()) {
      throw tool.required("input_examples").unsupported("put them in the description");
    }
    return Tool.of(
        tool.required("name"),
        tool.optional("description"),
        tool.optional("input_schema"),
        tool.flag("strict", false));
  }

  private static Structure.@Nullable Schema response(Field body) {
    return body.optional("output_config")
        .flatMap(config -> config.optional("format"))
        .or(() -> body.optional("output_format"))
        .flatMap(format -> StructureFields.format(format, () -> format))
        .orElse(null);
  }
}
