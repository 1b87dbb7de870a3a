package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.protocol.FinishReason;
import dev.baton.protocol.Generation;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes one answer in its endpoint's shape, whole or as chunks. */
public final class AnswerJson {
  private final boolean chat;
  private final ApiRequest.Output output;
  private final LogprobsJson logprobs;
  private final String id;
  private final String model;
  private final int promptTokens;
  private final long created = Instant.now().getEpochSecond();

  public AnswerJson(
      ApiRequest request, Generation generation, String model, Vocabulary vocabulary) {
    this.chat = request.endpoint() == Endpoint.CHAT;
    this.output = request.output();
    this.logprobs = new LogprobsJson(vocabulary, output.tokensAsIds());
    this.id = (chat ? "chatcmpl-" : "cmpl-") + generation.attempt().choiceId();
    this.model = model;
    this.promptTokens = generation.tokens().length;
  }

  public ObjectNode whole(List<Piece> pieces) {
    String text = pieces.stream().map(Piece::text).collect(Collectors.joining());
    ObjectNode answer = envelope("chat.completion");
    ObjectNode choice = addChoice(answer, pieces);
    if (chat) {
      choice.putObject("message").put("role", "assistant").put("content", text).putNull("refusal");
    } else {
      choice.put("text", text);
    }
    return answer.set("usage", usage(pieces.getLast()));
  }

  /** What a stream says for one piece: usually one chunk, and none if the piece shows nothing. */
  public List<ObjectNode> chunks(Piece piece) {
    List<ObjectNode> chunks = new ArrayList<>();
    if (chat && tokensUpTo(piece) == 1) {
      ObjectNode opening = addChunk(chunks);
      addChoice(opening, List.of()).putObject("delta").put("role", "assistant").put("content", "");
    }
    if (!piece.text().isEmpty() || piece.finish() != null || output.topLogprobs() != null) {
      ObjectNode choice = addChoice(addChunk(chunks), List.of(piece));
      if (chat) {
        choice.putObject("delta").put("content", piece.text());
      } else {
        choice.put("text", piece.text());
      }
    }
    if (piece.finish() != null && output.streamUsage()) {
      addChunk(chunks).set("usage", usage(piece));
    }
    return chunks;
  }

  private ObjectNode addChunk(List<ObjectNode> chunks) {
    ObjectNode chunk = envelope("chat.completion.chunk");
    if (output.streamUsage()) {
      chunk.putNull("usage");
    }
    chunks.add(chunk);
    return chunk;
  }

  private ObjectNode envelope(String chatObject) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("id", id).put("object", chat ? chatObject : "text_completion");
    json.put("created", created).put("model", model).putArray("choices");
    return json;
  }

  private ObjectNode addChoice(ObjectNode envelope, List<Piece> pieces) {
    ObjectNode choice = envelope.withArrayProperty("choices").addObject().put("index", 0);
    if (output.topLogprobs() == null || pieces.isEmpty()) {
      choice.putNull("logprobs");
    } else {
      choice.set("logprobs", chat ? logprobs.chat(pieces) : logprobs.completion(pieces));
    }
    FinishReason finish = pieces.isEmpty() ? null : pieces.getLast().finish();
    return choice.put(
        "finish_reason", finish == null ? null : finish.name().toLowerCase(Locale.ROOT));
  }

  private ObjectNode usage(Piece last) {
    ObjectNode usage = JsonNodeFactory.instance.objectNode();
    usage.put("prompt_tokens", promptTokens).put("completion_tokens", tokensUpTo(last));
    usage.put("total_tokens", promptTokens + tokensUpTo(last));
    usage.putObject("prompt_tokens_details").put("cached_tokens", last.source().cachedTokens());
    return usage;
  }

  private int tokensUpTo(Piece piece) {
    return piece.source().token().position() + 1 - promptTokens;
  }
}
