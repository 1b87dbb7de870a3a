package dev.baton.router.answer;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toList;

import dev.baton.model.Vocabulary;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.reply.Delta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes a chat or text completion. */
public final class AnswerJson implements AnswerFormat {
  private final boolean chat;
  private final ApiRequest.Output output;
  private final LogprobsJson logprobs;
  private final String id;
  private final Job job;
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
    this.job = job;
    this.model = model;
    this.choices = job.choices().size();
    this.unfinished = choices;
  }

  @Override
  public byte[] whole(List<Piece> pieces) {
    ObjectNode answer = envelope("chat.completion");
    pieces.stream()
        .collect(groupingBy(Piece::choice, TreeMap::new, toList()))
        .forEach((index, own) -> addWholeChoice(answer, index, own));
    answer.set("usage", json(pieces.stream().map(Piece::usage).reduce(Usage.NONE, Usage::plus)));
    return JsonMapper.shared().writeValueAsBytes(answer);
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
    return job.callIdPrefix("call_", choice);
  }

  /** A text completion has nothing but content. */
  private static String text(List<Delta> deltas) {
    return deltas.stream().map(delta -> ((Delta.Content) delta).text()).collect(joining());
  }

  @Override
  public List<StreamEvent> events(Piece piece) {
    List<StreamEvent> events = new ArrayList<>(2);
    chunks(piece).forEach(chunk -> events.add(StreamEvent.unnamed(chunk)));
    if (unfinished == 0) {
      events.add(StreamEvent.DONE);
    }
    return events;
  }

  @Override
  public List<StreamEvent> failure(ApiException error) {
    return List.of(StreamEvent.unnamed(error.body()));
  }

  /** Usually one chunk, and none if the piece shows nothing. */
  private List<ObjectNode> chunks(Piece piece) {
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
