package dev.baton.bench.relay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A streamed chat: one of a few documents and a question of its own. The question names the answer,
 * so a worker can check what it got and a client what came back.
 *
 * @param stepMillis between tokens; with 0 each is written as soon as the last
 */
record Chat(int number, int promptTokens, int answerTokens, int stepMillis) {
  static final String MODEL = "instant";

  static final String DONE = "data: [DONE]\n\n";

  private static final String QUESTION = " Question ";

  /** As in JSON, and each a token or two. Some need escapes, and one is not ASCII. */
  private static final List<String> WORDS =
      List.of(
          ("the runner hands a baton to her team and rests while another takes over for one more lap"
                  + " around this track, which was built in 1964. Nobody there would call it easy"
                  + " but they keep going \\\"fast\\\" until night falls on their café again.\\n")
              .split(" ", -1));

  private static final int VOCABULARY = 50_000;
  private static final int DOCUMENT_COUNT = 16;

  /** The question is near the end of a body, in whatever order a router writes its fields. */
  private static final int TAIL_BYTES = 2048;

  private static final Map<List<Integer>, byte[]> DOCUMENTS = new ConcurrentHashMap<>();
  private static final Map<List<Integer>, byte[]> TOKEN_IDS = new ConcurrentHashMap<>();

  /** The chat that a request's body asks for, if its prompt has arrived whole. */
  static Chat askedIn(ByteBuffer body) {
    int skipped = Math.max(0, body.limit() - TAIL_BYTES);
    String tail = Connection.text(body.slice(skipped, body.limit() - skipped));
    int question = tail.lastIndexOf(QUESTION);
    String[] parts =
        tail.substring(question + QUESTION.length(), tail.indexOf('?', question)).split("/", -1);
    Chat chat =
        new Chat(
            Integer.parseInt(parts[0]),
            Integer.parseInt(parts[1]),
            Integer.parseInt(parts[2]),
            Integer.parseInt(parts[3]));
    byte[] document = chat.document();
    int start = skipped + question - document.length;
    if (start < 0 || !body.slice(start, document.length).equals(ByteBuffer.wrap(document))) {
      throw new IllegalArgumentException("the prompt of " + chat + " has changed on its way");
    }
    return chat;
  }

  byte[][] body() {
    return new byte[][] {
      Connection.bytes(
          "{\"model\":\"" + MODEL + "\",\"messages\":[{\"role\":\"user\",\"content\":\""),
      document(),
      Connection.bytes(
          "%s%s/%s/%s/%s?\"}],\"max_tokens\":%s,\"stream\":true}"
              .formatted(QUESTION, number, promptTokens, answerTokens, stepMillis, answerTokens))
    };
  }

  /** What vLLM answers when it is asked to tokenize the chat. */
  byte[][] rendered() {
    return new byte[][] {
      Connection.bytes("{\"token_ids\":["),
      drawn(TOKEN_IDS, VOCABULARY, String::valueOf, ","),
      Connection.bytes("," + number % VOCABULARY + "]}")
    };
  }

  /** Shaped as vLLM's are. */
  String event(int position) {
    return "data: {\"id\":\"chatcmpl-9c1d6f0b7a5e4c3d"
        + number
        + "\",\"object\":\"chat.completion.chunk\",\"created\":1790000000,\"model\":\""
        + MODEL
        + "\",\"choices\":[{\"index\":0,\"delta\":{\"content\":\" "
        + position
        + "\"},\"logprobs\":null,\"finish_reason\":"
        + (position + 1 == answerTokens ? "\"length\"" : "null")
        + ",\"token_ids\":null}]}\n\n";
  }

  String answer() {
    return IntStream.range(0, answerTokens)
        .mapToObj(this::event)
        .collect(Collectors.joining("", "", DONE));
  }

  private byte[] document() {
    return drawn(DOCUMENTS, WORDS.size(), WORDS::get, " ");
  }

  /** One of {@code choices} for each token, the same for all chats about this one's document. */
  private byte[] drawn(
      Map<List<Integer>, byte[]> cache,
      int choices,
      IntFunction<String> spelling,
      String separator) {
    int seed = number % DOCUMENT_COUNT;
    return cache.computeIfAbsent(
        List.of(seed, promptTokens),
        _ ->
            new SplittableRandom(seed)
                .ints(promptTokens, 0, choices)
                .mapToObj(spelling)
                .collect(Collectors.joining(separator))
                .getBytes(UTF_8));
  }
}
