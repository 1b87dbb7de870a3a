package dev.baton.router.answer;

import static java.util.stream.Collectors.joining;

import dev.baton.model.Vocabulary;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.reply.Delta;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes the choices of a chat or text completion. */
final class ChoiceJson {
  private final Job job;
  private final boolean chat;
  private final ApiRequest.Output output;
  private final LogprobsJson logprobs;

  ChoiceJson(Job job, Vocabulary vocabulary) {
    this.job = job;
    this.chat = job.request().endpoint() == Endpoint.CHAT;
    this.output = job.request().output();
    this.logprobs = new LogprobsJson(vocabulary, output.tokensAsIds());
  }

  ObjectNode whole(Piece piece) {
    return chat
        ? frame(piece).set("message", MessageJson.whole(piece.deltas(), callIds(piece)))
        : withPrompt(text(piece), piece);
  }

  /** What a chat's stream says of a choice before its first token. */
  static ObjectNode opening(int index) {
    ObjectNode choice = JsonNodeFactory.instance.objectNode().put("index", index);
    choice.putNull("logprobs").putNull("finish_reason");
    choice.putObject("delta").put("role", "assistant").put("content", "");
    return choice;
  }

  /** Whether a stream has anything to say for the piece. */
  boolean shows(Piece piece) {
    boolean showsTokens = output.topLogprobs() != null || output.tokenIds();
    return !piece.deltas().isEmpty()
        || piece.finish() != null
        || (showsTokens && !piece.tokens().isEmpty());
  }

  ObjectNode streamed(Piece piece, boolean first) {
    if (chat) {
      return frame(piece).set("delta", MessageJson.parts(piece.deltas(), callIds(piece)));
    }
    return first ? withPrompt(text(piece), piece) : text(piece);
  }

  /** A chat has its prompt's ids and scores beside the choices, and a text completion in each. */
  ObjectNode withPrompt(ObjectNode holder, Piece piece) {
    int[] prompt = job.choices().get(piece.choice()).tokens();
    if (output.tokenIds()) {
      holder.putPOJO("prompt_token_ids", prompt);
    }
    Integer alternatives = output.promptLogprobs();
    if (alternatives != null) {
      holder.set(
          "prompt_logprobs",
          logprobs.prompt(prompt, piece.source().promptLogprobs(), alternatives));
    }
    return holder;
  }

  /** A text completion has nothing but content. */
  private ObjectNode text(Piece piece) {
    String text =
        piece.deltas().stream().map(delta -> ((Delta.Content) delta).text()).collect(joining());
    return frame(piece).put("text", text);
  }

  private ObjectNode frame(Piece piece) {
    ObjectNode choice = JsonNodeFactory.instance.objectNode().put("index", piece.choice());
    List<Piece.Entry> tokens = piece.tokens();
    if (output.topLogprobs() == null) {
      choice.putNull("logprobs");
    } else {
      choice.set("logprobs", chat ? logprobs.chat(tokens) : logprobs.completion(tokens));
    }
    if (output.tokenIds()) {
      choice.putPOJO("token_ids", tokens.stream().mapToInt(Piece.Entry::id).toArray());
    }
    if (piece.stopString() != null) {
      choice.put("stop_reason", piece.stopString());
    }
    Ending finish = piece.finish();
    return choice.put(
        "finish_reason", finish == null ? null : finish.name().toLowerCase(Locale.ROOT));
  }

  private String callIds(Piece piece) {
    return job.callIdPrefix("call_", piece.choice());
  }
}
