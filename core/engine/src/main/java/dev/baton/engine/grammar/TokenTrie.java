package dev.baton.engine.grammar;

import dev.baton.model.Vocabulary;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;

/** Tokens that have text, as a trie whose nodes are numbered depth first. */
final class TokenTrie {
  static final int NO_TOKEN = -1;

  // By node. Tokens of equal text are siblings.
  final byte[] label;
  final int[] depth;
  final int[] token;

  /** The first node that is not below this one. */
  final int[] end;

  /** The bytes of the longest token. */
  final int height;

  private record Spelled(int id, byte[] bytes) {}

  TokenTrie(Vocabulary vocabulary, IntStream ids) {
    List<Spelled> sorted =
        ids.mapToObj(id -> new Spelled(id, vocabulary.bytes(id)))
            .sorted(Comparator.comparing(Spelled::bytes, Arrays::compareUnsigned))
            .toList();
    int nodes =
        IntStream.range(0, sorted.size())
            .map(index -> sorted.get(index).bytes.length - shared(sorted, index))
            .sum();
    height = sorted.stream().mapToInt(spelled -> spelled.bytes.length).max().orElse(0);
    label = new byte[nodes];
    depth = new int[nodes];
    token = new int[nodes];
    end = new int[nodes];
    int node = 0;
    for (int index = 0; index < sorted.size(); index++) {
      Spelled spelled = sorted.get(index);
      for (int at = shared(sorted, index); at < spelled.bytes.length; at++, node++) {
        label[node] = spelled.bytes[at];
        depth[node] = at;
        token[node] = at == spelled.bytes.length - 1 ? spelled.id : NO_TOKEN;
      }
    }
    for (node = nodes - 1; node >= 0; node--) {
      int after = node + 1;
      while (after < nodes && depth[after] > depth[node]) {
        after = end[after];
      }
      end[node] = after;
    }
  }

  /** How many nodes a token has in common with the one before it. Its last is always its own. */
  private static int shared(List<Spelled> sorted, int index) {
    byte[] bytes = sorted.get(index).bytes;
    int mismatch = index == 0 ? 0 : Arrays.mismatch(sorted.get(index - 1).bytes, bytes);
    return mismatch < 0 ? bytes.length - 1 : mismatch;
  }
}
