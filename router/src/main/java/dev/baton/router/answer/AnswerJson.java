package dev.baton.router.answer;

import dev.baton.model.Vocabulary;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes a chat or text completion. */
public final class AnswerJson implements AnswerFormat {
  private final boolean chat;
  private final ApiRequest.Output output;
  private final ChoiceJson choices;
  private final String id;
  private final Job job;
  private final String model;
  private final SystemFingerprint weights;
  private final long created = Instant.now().getEpochSecond();

  /** What each choice has streamed; null before its first piece. */
  private final @Nullable Usage[] streamed;

  private Usage total = Usage.NONE;
  private boolean opened;
  private int unfinished;

  public AnswerJson(Job job, String model, Vocabulary vocabulary) {
    this.chat = job.request().endpoint() == Endpoint.CHAT;
    this.output = job.request().output();
    this.choices = new ChoiceJson(job, vocabulary);
    this.id = (chat ? "chatcmpl-" : "cmpl-") + job.id();
    this.job = job;
    this.model = model;
    this.unfinished = job.choices().size();
    this.weights = new SystemFingerprint(unfinished);
    this.streamed = new Usage[unfinished];
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public byte[] whole(List<Piece> pieces) {
    pieces.forEach(weights::add);
    ObjectNode answer = envelope("chat.completion", weights.all());
    pieces.stream()
        .sorted(Comparator.comparingInt(Piece::choice))
        .forEach(piece -> add(answer, choices.whole(piece)));
    if (chat) {
      choices.withPrompt(answer, pieces.getFirst());
    }
    answer.set(
        "usage", UsageJson.of(pieces.stream().map(Piece::usage).reduce(Usage.NONE, Usage::plus)));
    return JsonMapper.shared().writeValueAsBytes(answer);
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
    String madeBy = weights.add(piece);
    if (chat && !opened) {
      opened = true;
      open(chunks, piece, madeBy);
    }
    Usage before = streamed[piece.choice()];
    Usage soFar = (before == null ? promptUsage(piece) : before).plus(piece.usage().generated());
    streamed[piece.choice()] = soFar;
    if (choices.shows(piece)) {
      add(addChunk(chunks, soFar, madeBy), choices.streamed(piece, before == null));
    }
    total = total.plus(piece.usage());
    if (piece.finish() != null && --unfinished == 0 && output.streamUsage()) {
      addChunk(chunks, total, weights.all()).set("usage", UsageJson.of(total));
    }
    return chunks;
  }

  /** All at once: OpenAI's Java client ends a stream when the choices that it has seen are over. */
  private void open(List<ObjectNode> chunks, Piece first, String madeBy) {
    for (int index = 0; index < streamed.length; index++) {
      add(addChunk(chunks, promptUsage(first), madeBy), ChoiceJson.opening(index));
    }
    choices.withPrompt(chunks.getFirst(), first);
  }

  private Usage promptUsage(Piece piece) {
    int tokens = job.choices().get(piece.choice()).tokens().length;
    return new Usage(tokens, piece.source().cachedTokens(), 0);
  }

  private ObjectNode addChunk(List<ObjectNode> chunks, Usage soFar, String madeBy) {
    ObjectNode chunk = envelope("chat.completion.chunk", madeBy);
    if (output.continuousUsage()) {
      chunk.set("usage", UsageJson.of(soFar));
    } else if (output.streamUsage()) {
      chunk.putNull("usage");
    }
    chunks.add(chunk);
    return chunk;
  }

  private ObjectNode envelope(String chatObject, String madeBy) {
    ObjectNode json = JsonNodeFactory.instance.objectNode();
    json.put("id", id).put("object", chat ? chatObject : "text_completion");
    json.put("created", created).put("model", model).put("system_fingerprint", madeBy);
    json.putArray("choices");
    return json;
  }

  private static void add(ObjectNode envelope, ObjectNode choice) {
    envelope.withArrayProperty("choices").add(choice);
  }
}
