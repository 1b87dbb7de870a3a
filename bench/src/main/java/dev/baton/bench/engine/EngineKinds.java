package dev.baton.bench.engine;

import dev.baton.bench.Report;
import dev.baton.bench.kinds.KindsBench;
import dev.baton.bench.kinds.KindsPlan;
import dev.baton.bench.kinds.Progress;
import dev.baton.bench.kinds.RequestKind;
import dev.baton.bench.kinds.RequestKind.Form;
import dev.baton.bench.kinds.Subject;
import dev.baton.device.DeviceKind;
import dev.baton.model.ModelFolder;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.Generation;
import dev.baton.protocol.Sampling;
import dev.baton.protocol.grammar.Grammar;
import dev.baton.text.schema.GrammarBuilder;
import dev.baton.text.schema.SchemaLimits;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Puts each kind of request to a bare engine. */
public final class EngineKinds implements Subject {
  /** One token more than whole blocks, so that once it is cached all streams begin together. */
  private static final int PROMPT_TOKENS = 513;

  private final TimedEngine engine;
  private final boolean hasTokenizer;
  private final int[] stopTokens;
  private final int[] prompt;

  private EngineKinds(ModelFolder model, LoadedModel loaded, int answerTokens) {
    hasTokenizer = model.hasTokenizer();
    Vocabulary vocabulary = hasTokenizer ? model.vocabulary() : Vocabulary.EMPTY;
    engine = new TimedEngine(loaded.backend(), null, vocabulary, loaded.limits());
    stopTokens =
        hasTokenizer ? model.eosTokens().stream().mapToInt(id -> id).toArray() : new int[1];
    int room = loaded.limits().maxModelLength() - answerTokens;
    Generation first = engine.plain(Math.clamp(room, 1, PROMPT_TOKENS), 1);
    engine.answer(List.of(first));
    prompt = first.tokens();
  }

  /** Runs on the first device of the kind. {@code notices} hears of each case that is left out. */
  public static Report run(
      ModelFolder model, DeviceKind kind, int threads, KindsPlan plan, Consumer<String> notices)
      throws IOException {
    int longest = plan.promptTokens().stream().reduce(PROMPT_TOKENS, Math::max);
    return LoadedModel.during(
        model,
        kind,
        threads,
        plan.streams(),
        longest + plan.answerTokens(),
        loaded ->
            KindsBench.run(
                model.config().architecture() + " on " + loaded.device().name(),
                new EngineKinds(model, loaded, plan.answerTokens()),
                plan,
                notices));
  }

  @Override
  public Optional<String> obstacle(RequestKind kind) {
    return hasTokenizer || kind.form() == Form.TEXT
        ? Optional.empty()
        : Optional.of("the model has no tokenizer.json");
  }

  @Override
  public Optional<String> obstacle(int promptTokens) {
    return engine.obstacle(1, promptTokens);
  }

  @Override
  public List<Progress> stream(List<RequestKind> kinds, int answerTokens, long firstSeed) {
    List<Generation> generations = new ArrayList<>();
    for (RequestKind kind : kinds) {
      long seed = firstSeed + generations.size();
      Sampling sampling = new Sampling(1, kind.topK(), kind.topP(), seed, 0, kind.adjustments());
      int[] stops = kind.heedsStopTokens() ? stopTokens : new int[0];
      generations.add(
          new Generation(engine.nextId(), prompt, answerTokens, stops, sampling, kind.logprobs())
              .constrained(grammar(kind.form())));
    }
    return engine.answer(generations);
  }

  @Override
  public double promptMillis(int tokens, boolean scored) {
    Generation plain = engine.plain(tokens, 1);
    return engine.millis(scored ? plain.scoringPrompt(PROMPT_LOGPROBS, 1) : plain);
  }

  /** A copy for each request, as a node gets it. A call is in Hermes's format. */
  private static @Nullable Grammar grammar(Form form) {
    if (form == Form.TEXT) {
      return null;
    }
    GrammarBuilder builder = new GrammarBuilder(SchemaLimits.DEFAULT);
    GrammarBuilder.Part json = builder.json(RequestKind.SCHEMA);
    String opening = "<tool_call>\n{\"name\": \"" + RequestKind.TOOL_NAME + "\", \"arguments\": ";
    return builder.build(
        form == Form.SCHEMA
            ? json
            : builder.sequence(builder.literal(opening), json, builder.literal("}\n</tool_call>")));
  }
}
