package dev.baton.bench.relay;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.ConcurrentHashMap;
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
  static final int LONGEST_PROMPT = 100_000;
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
  private static final List<String> DOCUMENTS =
      IntStream.range(0, DOCUMENT_COUNT).mapToObj(Chat::write).toList();

  private static final Map<List<Integer>, String> TOKEN_IDS = new ConcurrentHashMap<>();

  /** The chat that a request's body asks for, if its prompt has arrived whole. */
  static Chat askedIn(String body) {
    int start = body.lastIndexOf(QUESTION) + QUESTION.length();
    String[] parts = body.substring(start, body.indexOf('?', start)).split("/", -1);
    Chat chat =
        new Chat(
            Integer.parseInt(parts[0]),
            Integer.parseInt(parts[1]),
            Integer.parseInt(parts[2]),
            Integer.parseInt(parts[3]));
    int length = chat.documentLength();
    if (!body.regionMatches(start - QUESTION.length() - length, chat.source(), 0, length)) {
      throw new IllegalArgumentException("the prompt of " + chat + " has changed on its way");
    }
    return chat;
  }

  String body() {
    return "{\"model\":\""
        + MODEL
        + "\",\"messages\":[{\"role\":\"user\",\"content\":\""
        + source().substring(0, documentLength())
        + QUESTION
        + number
        + "/"
        + promptTokens
        + "/"
        + answerTokens
        + "/"
        + stepMillis
        + "?\"}],\"max_tokens\":"
        + answerTokens
        + ",\"stream\":true}";
  }

  /** What vLLM answers when it is asked to tokenize the chat. */
  String rendered() {
    int document = number % DOCUMENT_COUNT;
    String ids =
        TOKEN_IDS.computeIfAbsent(
            List.of(document, promptTokens),
            _ ->
                new SplittableRandom(document)
                    .ints(promptTokens, 0, VOCABULARY)
                    .mapToObj(String::valueOf)
                    .collect(Collectors.joining(",")));
    return "{\"token_ids\":[" + ids + "," + number % VOCABULARY + "]}";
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

  private String source() {
    return DOCUMENTS.get(number % DOCUMENT_COUNT);
  }

  /** It ends with a word. */
  private int documentLength() {
    return source()
        .lastIndexOf(' ', (int) ((long) source().length() * promptTokens / LONGEST_PROMPT));
  }

  private static String write(int seed) {
    String text =
        new SplittableRandom(seed)
            .ints(LONGEST_PROMPT, 0, WORDS.size())
            .mapToObj(WORDS::get)
            .collect(Collectors.joining(" "));
    return new String(text.getBytes(UTF_8), ISO_8859_1);
  }
}
