package dev.baton.engine.grammar;

import dev.baton.engine.backend.TokenMask;
import dev.baton.model.Vocabulary;
import dev.baton.protocol.grammar.Grammar;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The states and masks that one engine has worked out, shared by all answers with an equal grammar.
 * No result depends on what it holds. One thread uses it.
 */
public final class Grammars {
  /** When it holds more it starts afresh. A thousand masks of the largest vocabularies fit. */
  public static final long MAX_CACHED_BYTES = 24 << 20;

  private static final int STATE_BYTES = 4 * State.BYTES + 160;
  private static final int FRAME_BYTES = 44;

  /** Charging for memory keeps what one token can add to the cache near 16 MiB. */
  private static final int BYTES_PER_CREDIT = 32;

  private final Vocabulary vocabulary;

  private final long maxCachedBytes;
  private final MaskMaker maker;
  private final Map<Grammar, Grammar> grammars = new HashMap<>();
  private final Map<Parse, State> states = new HashMap<>();

  /** Many states have equal masks, such as those of a string that is far from its length limit. */
  private final Map<TokenMask, TokenMask> masks = new HashMap<>();

  private long cachedBytes;

  /** {@code vocabSize} is the width of a row of logits. */
  public Grammars(Vocabulary vocabulary, int vocabSize, long maxCachedBytes) {
    this.vocabulary = vocabulary;

    this.maxCachedBytes = maxCachedBytes;
    maker = new MaskMaker(vocabulary, vocabSize);
  }

  /** A cursor before the first token of an answer. */
  public Cursor start(Grammar grammar) {
    return new Cursor(this, Parse.start(grammar), 0, new Credit());
  }

  long cachedBytes() {
    return cachedBytes;
  }

  /** Where each piece of work begins. States that were got before must not be used after it. */
  State enter(Parse parse, Credit credit) {
    if (cachedBytes > maxCachedBytes) {
      states.clear();
      grammars.clear();
      masks.clear();
      cachedBytes = 0;
    }
    Grammar shared = grammars.putIfAbsent(parse.grammar(), parse.grammar());
    if (shared == null) {
      cachedBytes += (long) Integer.BYTES * parse.grammar().size();
    }
    return intern(shared == null ? parse : new Parse(shared, parse.stacks()), credit);
  }

  /** The state after the token's text, or null if it has none or the text does not fit. */
  @Nullable State after(State from, int token, Credit credit) {
    byte[] bytes = vocabulary.bytes(token);
    State state = from;
    for (byte value : bytes) {
      state = next(state, value & 0xff, credit);
    }
    return state.fits && bytes.length > 0 && !vocabulary.isSpecial(token) ? state : null;
  }

  TokenMask mask(State state, Credit credit) {
    if (state.mask == null) {
      TokenMask made = maker.make(state, (from, value) -> next(from, value, credit));
      TokenMask known = masks.putIfAbsent(made, made);
      cachedBytes += known == null ? (long) Long.BYTES * made.words().length : 0;
      state.mask = known == null ? made : known;
    }
    return state.mask;
  }

  private State next(State state, int value, Credit credit) {
    State known = state.next[value];
    return known != null ? known : state.follow(value, parse -> intern(parse, credit), credit);
  }

  private State intern(Parse parse, Credit credit) {
    State state = states.get(parse);
    if (state == null) {
      state = new State(parse, credit);
      int bytes = STATE_BYTES + FRAME_BYTES * parse.newFrames();
      credit.spend(bytes / BYTES_PER_CREDIT);
      cachedBytes += bytes + (long) FRAME_BYTES * state.opened;
      states.put(parse, state);
    }
    return state;
  }
}
