package dev.baton.router.answer;

import static java.util.stream.Collectors.joining;

import dev.baton.model.Vocabulary;
import dev.baton.router.error.ApiException;
import dev.baton.router.prompt.Job;
import dev.baton.router.request.ApiRequest;
import dev.baton.router.request.Endpoint;
import dev.baton.text.reply.Delta;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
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

  /** What each choice has streamed; null before its first piece. */
  private final @Nullable Usage[] streamed;

  private Usage total = Usage.NONE;
  private boolean opened;
  private int unfinished;

  public AnswerJson(Job job, String model, Vocabulary vocabulary) {
    this.chat = job.request().endpoint() == Endpoint.CHAT;
    this.output = job.request().output();
    this.logprobs = new LogprobsJson(vocabulary, output.tokensAsIds());
    this.id = (chat ? "chatcmpl-" : "cmpl-") + job.id();
    this.job = job;
    this.model = model;
    this.unfinished = job.choices().size();
    this.streamed = new Usage[unfinished];
  }

  @Override
  public byte[] whole(List<Piece> pieces) {
    ObjectNode answer = envelope("chat.completion");
    for (Piece piece : pieces.stream().sorted(Comparator.comparingInt(Piece::choice)).toList()) {
      ObjectNode choice = addChoice(answer, piece);
      if (chat) {
        choice.set("message", MessageJson.whole(piece.deltas(), callIdsOf(piece.choice())));
      } else {
        putPrompt(choice.put("text", text(piece.deltas())), piece);
      }
    }
    if (chat) {
      putPrompt(answer, pieces.getFirst());
    }
    answer.set(
        "usage", UsageJson.of(pieces.stream().map(Piece::usage).reduce(Usage.NONE, Usage::plus)));
    return JsonMapper.shared().writeValueAsBytes(answer);
  }

  /** A chat has its prompt's ids and scores beside the choices, and a text completion in each. */
  private void putPrompt(ObjectNode holder, Piece piece) {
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
      open(chunks, piece);
    }
    Usage before = streamed[piece.choice()];
    Usage soFar = (before == null ? promptUsage(piece) : before).plus(piece.usage().generated());
    streamed[piece.choice()] = soFar;
    if (shows(piece)) {
      ObjectNode choice = addChoice(addChunk(chunks, soFar), piece);
      if (chat) {
        choice.set("delta", MessageJson.parts(piece.deltas(), callIdsOf(piece.choice())));
      } else {
        choice.put("text", text(piece.deltas()));
      }
      if (!chat && before == null) {
        putPrompt(choice, piece);
      }
    }
    total = total.plus(piece.usage());
    if (piece.finish() != null && --unfinished == 0 && output.streamUsage()) {
      addChunk(chunks, total).set("usage", UsageJson.of(total));
    }
    return chunks;
  }

  /** All at once: OpenAI's Java client ends a stream when the choices that it has seen are over. */
  private void open(List<ObjectNode> chunks, Piece first) {
    for (int index = 0; index < streamed.length; index++) {
      ObjectNode chunk = addChunk(chunks, promptUsage(first));
      ObjectNode choice = chunk.withArrayProperty("choices").addObject().put("index", index);
      choice.putNull("logprobs").putNull("finish_reason");
      choice.putObject("delta").put("role", "assistant").put("content", "");
    }
    putPrompt(chunks.getFirst(), first);
  }

  private Usage promptUsage(Piece piece) {
    int tokens = job.choices().get(piece.choice()).tokens().length;
    return new Usage(tokens, piece.source().cachedTokens(), 0);
  }

  private boolean shows(Piece piece) {
    boolean showsTokens = output.topLogprobs() != null || output.tokenIds();
    return !piece.deltas().isEmpty()
        || piece.finish() != null
        || (showsTokens && !piece.tokens().isEmpty());
  }

  private ObjectNode addChunk(List<ObjectNode> chunks, Usage soFar) {
    ObjectNode chunk = envelope("chat.completion.chunk");
    if (output.continuousUsage()) {
      chunk.set("usage", UsageJson.of(soFar));
    } else if (output.streamUsage()) {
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

  private ObjectNode addChoice(ObjectNode envelope, Piece piece) {
    ObjectNode choice =
        envelope.withArrayProperty("choices").addObject().put("index", piece.choice());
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
}
