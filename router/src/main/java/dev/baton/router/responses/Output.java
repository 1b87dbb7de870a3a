package dev.baton.router.responses;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.baton.router.answer.LogprobsJson;
import dev.baton.router.answer.Piece;
import dev.baton.router.answer.Segmenter;
import dev.baton.router.answer.Segmenter.Segment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;

/** Turns an answer's pieces into the items of its response, and reports each step as events. */
final class Output implements Segmenter.Listener {
  private static final ArrayNode NO_LOGPROBS = JsonNodeFactory.instance.arrayNode();

  private final String responseId;
  private final String callIds;
  private final ResponseSettings settings;
  private final LogprobsJson logprobs;
  private final ResponseEvents events;
  private final Segmenter segmenter = new Segmenter(this);
  private final List<Json> items = new ArrayList<>();

  /** Tokens whose text has not been shown yet. Their log-probabilities go with it. */
  private final List<Piece.Entry> unshown = new ArrayList<>();

  private @Nullable OutputItem open;

  Output(
      String responseId,
      String callIds,
      ResponseSettings settings,
      LogprobsJson logprobs,
      ResponseEvents events) {
    this.responseId = responseId;
    this.callIds = callIds;
    this.settings = settings;
    this.logprobs = logprobs;
    this.events = events;
  }

  void accept(Piece piece) {
    if (settings.topLogprobs() != null) {
      unshown.addAll(piece.tokens());
    }
    segmenter.accept(piece);
    if (!piece.deltas().isEmpty()) {
      unshown.clear();
    }
  }

  /** Those that are finished. */
  List<Json> items() {
    return List.copyOf(items);
  }

  @Override
  public void opened(Segment segment) {
    Ids.Place place = new Ids.Place(responseId, false, items.size());
    open =
        switch (segment) {
          case Segment.Text _ -> new OutputItem(ItemKind.MESSAGE, place);
          case Segment.Thought _ ->
              new OutputItem(settings.summarizes() ? ItemKind.SUMMARY : ItemKind.REASONING, place);
          case Segment.Call(int index, String name) ->
              OutputItem.call(target(name), callIds + index, place);
        };
    events.added(open);
  }

  /** A model that no grammar binds may call a tool that it was not offered, as in chat. */
  private ResponseTools.Target target(String name) {
    return settings.targets().getOrDefault(name, new ResponseTools.Target(name, null, false));
  }

  @Override
  public void grew(String text) {
    OutputItem item = requireNonNull(open);
    item.append(text);
    ArrayNode scores = NO_LOGPROBS;
    if (item.kind() == ItemKind.MESSAGE && !unshown.isEmpty()) {
      scores =
          logprobs
              .chat(item.logprobs().isEmpty() ? spelling(text) : unshown)
              .get("content")
              .asArray();
      item.logprobs().addAll(scores);
      unshown.clear();
    }
    // A custom tool's input is still inside JSON here, and is sent once it is whole.
    if (item.kind() != ItemKind.CUSTOM_CALL) {
      events.delta(item, text, scores);
    }
  }

  /** The tokens of a message's first text, without those of the marks and blanks before it. */
  private List<Piece.Entry> spelling(String text) {
    int from = unshown.size();
    for (int bytes = text.getBytes(UTF_8).length; bytes > 0 && from > 0; ) {
      bytes -= logprobs.vocabulary().bytes(unshown.get(--from).id()).length;
    }
    return unshown.subList(from, unshown.size());
  }

  @Override
  public void closed(boolean cut) {
    OutputItem item = requireNonNull(open);
    String text = item.finish(cut, settings.encodesThoughts());
    if (item.kind() == ItemKind.CUSTOM_CALL) {
      events.delta(item, text, NO_LOGPROBS);
    }
    events.done(item, text);
    items.add(new Json(item.json()));
  }
}
