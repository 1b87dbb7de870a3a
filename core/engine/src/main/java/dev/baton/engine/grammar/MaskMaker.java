package dev.baton.engine.grammar;

import dev.baton.engine.backend.TokenMask;
import dev.baton.model.Vocabulary;
import java.util.List;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Works out which tokens may follow a state. */
final class MaskMaker {
  /** The automaton, which makes states as they are asked for. */
  interface Transitions {
    State next(State from, int value);
  }

  private final int vocabSize;
  private final List<TokenGroup> groups;

  MaskMaker(Vocabulary vocabulary, int vocabSize) {
    this.vocabSize = vocabSize;
    groups = TokenGroup.partition(vocabulary, vocabSize);
  }

  TokenMask make(State from, Transitions transitions) {
    TokenMask mask = TokenMask.empty(vocabSize);
    for (TokenGroup group : groups) {
      Alphabet alphabet = group.alphabet();
      OptionalInt room = alphabet == null ? OptionalInt.empty() : room(from, alphabet, transitions);
      if (room.isPresent()) {
        mask.addAll(group.byLength().get(room.getAsInt()));
      } else {
        walk(group.trie(), from, transitions, mask);
      }
    }
    return mask;
  }

  /** How many of the alphabet's characters fit. Empty if it matters which they are. */
  private static OptionalInt room(State from, Alphabet alphabet, Transitions transitions) {
    State state = from;
    for (int length = 0; length < TokenGroup.MAX_LENGTH; length++) {
      state = afterAny(state, alphabet, transitions);
      if (state == null) {
        return OptionalInt.empty();
      }
      if (!state.fits) {
        return OptionalInt.of(length);
      }
    }
    return OptionalInt.of(TokenGroup.MAX_LENGTH);
  }

  /** The state that all of the alphabet's characters lead to, if there is one. */
  @SuppressWarnings("EnumOrdinal") // An EnumMap for each state would take twice the memory.
  private static @Nullable State afterAny(State from, Alphabet alphabet, Transitions transitions) {
    State common = from.afterAny[alphabet.ordinal()];
    if (common != null) {
      return common;
    }
    for (List<Alphabet.ByteRange> form : alphabet.forms) {
      State state = from;
      for (int i = 0; i < form.size() && state != null; i++) {
        state = afterAny(state, form.get(i), transitions);
      }
      if (state == null || (common != null && !common.equals(state))) {
        return null;
      }
      common = state;
    }
    from.afterAny[alphabet.ordinal()] = common;
    return common;
  }

  private static @Nullable State afterAny(
      State from, Alphabet.ByteRange range, Transitions transitions) {
    State common = transitions.next(from, range.least());
    for (int value = range.least() + 1; value <= range.greatest(); value++) {
      if (!transitions.next(from, value).equals(common)) {
        return null;
      }
    }
    return common;
  }

  private static void walk(TokenTrie trie, State from, Transitions transitions, TokenMask mask) {
    State[] path = new State[trie.height + 1];
    path[0] = from;
    int node = 0;
    while (node < trie.label.length) {
      int depth = trie.depth[node];
      State state = transitions.next(path[depth], trie.label[node] & 0xff);
      if (!state.fits) {
        node = trie.end[node];
        continue;
      }
      int token = trie.token[node++];
      if (token != TokenTrie.NO_TOKEN) {
        mask.set(token, true);
      }
      path[depth + 1] = state;
    }
  }
}
