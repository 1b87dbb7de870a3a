package dev.baton.engine.grammar;

import dev.baton.engine.backend.TokenMask;
import dev.baton.model.Vocabulary;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A part of the vocabulary. Where a grammar treats a whole alphabet alike, as within a string, only
 * a token's length decides whether it fits, and the group's mask is ready without a walk of its
 * trie.
 *
 * @param alphabet that spells all of its tokens; null for the group of those that fit no other
 * @param byLength element {@code n} holds its tokens of at most {@code n} characters
 */
record TokenGroup(@Nullable Alphabet alphabet, TokenTrie trie, List<TokenMask> byLength) {
  /** Few tokens are longer, and each character more is a state to look at for each mask. */
  static final int MAX_LENGTH = 16;

  /**
   * Each token that has text is in one group. Special tokens have none: the router leaves them out
   * of an answer. Ids from {@code vocabSize} up have no logit.
   */
  static List<TokenGroup> partition(Vocabulary vocabulary, int vocabSize) {
    BitSet left = new BitSet();
    IntStream.range(0, vocabSize)
        .filter(id -> !vocabulary.isSpecial(id) && vocabulary.bytes(id).length > 0)
        .forEach(left::set);
    List<TokenGroup> groups = new ArrayList<>();
    for (Alphabet alphabet : Alphabet.values()) {
      List<TokenMask> byLength =
          Stream.generate(() -> TokenMask.empty(vocabSize)).limit(MAX_LENGTH + 1).toList();
      BitSet own = new BitSet();
      left.stream()
          .forEach(id ->
              alphabet
                  .lengthOf(vocabulary.bytes(id))
                  .ifPresent(length -> {
                    if (length <= MAX_LENGTH) {
                      own.set(id);
                      byLength.get(length).set(id, true);
                    }
                  }));
      for (int length = 1; length <= MAX_LENGTH; length++) {
        byLength.get(length).addAll(byLength.get(length - 1));
      }
      groups.add(new TokenGroup(alphabet, new TokenTrie(vocabulary, own.stream()), byLength));
      left.andNot(own);
    }
    groups.add(new TokenGroup(null, new TokenTrie(vocabulary, left.stream()), List.of()));
    return groups;
  }
}
