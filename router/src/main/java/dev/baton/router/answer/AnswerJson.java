package dev.baton.router.answer;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.baton.model.Vocabulary;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.reply.Delta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes one answer in its endpoint's shape, whole or as chunks. Not thread-safe. */
public final class AnswerJson {
  /** Keeps an id within the 40 characters that OpenAI takes back. */
  private static final int CALL_ID_DIGITS = 20;

  private final boolean chat;
  private final ApiRequest.Output output;
  private final LogprobsJson logprobs;
  private final String id;
  private final String callIds;
  private final String model;
  private final long created = Instant.now().getEpochSecond();
  private final int choices;
  private Usage streamed = Usage.NONE;
  private boolean opened;
  private int unfinished;

  public AnswerJson(Job job, String model, Vocabulary vocabulary) {
    this.chat = job.request().endpoint() == Endpoint.CHAT;
    this.output = job.request().output();
    this.logprobs = new LogprobsJson(vocabulary, output.tokensAsIds());
    this.id = (chat ? "chatcmpl-" : "cmpl-") + job.id();
    this.callIds = "call_" + job.id().substring(job.id().length() - CALL_ID_DIGITS);
    this.model = model;
    this.choices = job.choices().size();
    this.unfinished = choices;
  }

  public ObjectNode whole(List<Piece> pieces) {
    ObjectNode answer = envelope("chat.completion");
    pieces.stream()
        .collect(groupingBy(Piece::choice, TreeMap::new, toList()))
        .forEach((index, own) -> addWholeChoice(answer, index, own));
    return answer.set(
        "usage", json(pieces.stream().map(Piece::usage).reduce(Usage.NONE, Usage::plus)));
  }

  private void addWholeChoice(ObjectNode answer, int index, List<Piece> pieces) {
    List<Delta> deltas = pieces.stream().flatMap(piece -> piece.deltas().stream()).toList();
    ObjectNode choice = addChoice(answer, index, pieces);
    if (chat) {
      choice.set("message", MessageJson.whole(deltas, callIdsOf(index)));
    } else {
      choice.put("text", text(deltas));
    }
  }

  private String callIdsOf(int choice) {
    return callIds + "_" + choice + "_";
  }

  /** A text completion has nothing but content. */
  private static String text(List<Delta> deltas) {
    return deltas.stream().map(delta -> ((Delta.Content) delta).text()).collect(joining());
  }

  /** What a stream says for one piece: usually one chunk, and none if the piece shows nothing. */
  public List<ObjectNode> chunks(Piece piece) {
    List<ObjectNode> chunks = new ArrayList<>();
    if (chat && !opened) {
      opened = true;
      // All at once: OpenAI's Java client ends a stream when the choices that it has seen are over.
      for (int index = 0; index < choices; index++) {
        ObjectNode opening = addChoice(addChunk(chunks), index, List.of());
        opening.putObject("delta").put("role", "assistant").put("content", "");
      }
    }
    if (!piece.deltas().isEmpty() || piece.finish() != null || output.topLogprobs() != null) {
      ObjectNode choice = addChoice(addChunk(chunks), piece.choice(), List.of(piece));
      if (chat) {
        choice.set("delta", MessageJson.parts(piece.deltas(), callIdsOf(piece.choice())));
      } else {
        choice.put("text", text(piece.deltas()));
      }
    }
    streamed = streamed.plus(piece.usage());
    if (piece.finish() != null && --unfinished == 0 && output.streamUsage()) {
      addChunk(chunks).set("usage", json(streamed));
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

  private ObjectNode addChoice(ObjectNode envelope, int index, List<Piece> pieces) {
    ObjectNode choice = envelope.withArrayProperty("choices").addObject().put("index", index);
    if (output.topLogprobs() == null || pieces.isEmpty()) {
      choice.putNull("logprobs");
    } else {
      List<Piece.Entry> tokens = pieces.stream().flatMap(p -> p.tokens().stream()).toList();
      choice.set("logprobs", chat ? logprobs.chat(tokens) : logprobs.completion(tokens));
    }
    Ending finish = pieces.isEmpty() ? null : pieces.getLast().finish();
    return choice.put(
        "finish_reason", finish == null ? null : finish.name().toLowerCase(Locale.ROOT));
  }

  private static ObjectNode json(Usage usage) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("prompt_tokens", usage.prompt()).put("completion_tokens", usage.completion());
    json.put("total_tokens", usage.prompt() + usage.completion());
    json.putObject("prompt_tokens_details").put("cached_tokens", usage.cached());
    return json;
  }
}
