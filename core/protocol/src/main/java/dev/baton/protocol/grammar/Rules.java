package dev.baton.protocol.grammar;

import static dev.baton.protocol.grammar.Grammar.HEADER_WORDS;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.grammar.Grammar.Kind;
import java.nio.IntBuffer;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** Assembles a {@link Grammar}. Each method returns a rule, and equal rules are stored once. */
public final class Rules {
  private final Map<IntBuffer, Integer> known = new HashMap<>();
  private final IntConsumer onGrowth;
  private int[] words = new int[256];
  private int size;

  /** {@code onGrowth} is told each new size in words beforehand, and may throw to refuse it. */
  public Rules(IntConsumer onGrowth) {
    this.onGrowth = onGrowth;
  }

  public int text(String text) {
    byte[] bytes = text.getBytes(UTF_8);
    int[] operands = IntStream.range(0, bytes.length).map(i -> bytes[i] & 0xff).toArray();
    return text.isEmpty() ? sequence() : shared(Kind.TEXT, operands);
  }

  public int range(int leastByte, int greatestByte) {
    return shared(Kind.RANGE, leastByte, greatestByte);
  }

  public int sequence(int... rules) {
    return rules.length == 1 ? rules[0] : shared(Kind.SEQUENCE, rules);
  }

  /** A choice of no rules matches nothing. */
  public int choice(int... rules) {
    int[] distinct = Arrays.stream(rules).distinct().toArray();
    return distinct.length == 1 ? distinct[0] : shared(Kind.CHOICE, distinct);
  }

  public int choice(List<Integer> rules) {
    return choice(rules.stream().mapToInt(Integer::intValue).toArray());
  }

  public int repeat(int rule, int least, int most) {
    return least > most ? choice() : shared(Kind.REPEAT, rule, least, most);
  }

  public int optional(int rule) {
    return repeat(rule, 0, 1);
  }

  /** A rule that others can use before it is {@linkplain #define defined}. */
  public int declare() {
    return append(Kind.SEQUENCE, size);
  }

  public void define(int declared, int rule) {
    words[declared + HEADER_WORDS] = rule;
  }

  /** In words. */
  public int size() {
    return size;
  }

  /** Tells which of the rules so far match some text. */
  public IntPredicate productive() {
    return Productivity.of(words, size)::get;
  }

  /** The rules that {@code root} uses, without the alternatives that match nothing. */
  public Grammar build(int root) {
    BitSet productive = Productivity.of(words, size);
    if (!productive.get(root)) {
      throw new IllegalArgumentException("the grammar matches nothing");
    }
    Rules kept = new Rules(_ -> {});
    Map<Integer, Integer> moved = new HashMap<>();
    Queue<Integer> unlinked = new ArrayDeque<>();
    Function<Integer, Integer> move =
        rule -> {
          unlinked.add(kept.size);
          return copy(rule, productive, kept);
        };
    moved.computeIfAbsent(resolve(root), move);
    while (!unlinked.isEmpty()) {
      int rule = unlinked.remove();
      int first = rule + HEADER_WORDS;
      for (int use = first; use < first + Productivity.references(kept.words, rule); use++) {
        int target = moved.computeIfAbsent(resolve(kept.words[use]), move);
        kept.words[use] = target;
      }
    }
    return new Grammar(Arrays.copyOf(kept.words, kept.size));
  }

  /** What a declared rule stands for. Those of a productive rule form no cycle. */
  private int resolve(int rule) {
    int target = rule;
    while (words[target] == Kind.SEQUENCE.word() && words[target + 1] == 1) {
      target = words[target + HEADER_WORDS];
    }
    return target;
  }

  private int copy(int rule, BitSet productive, Rules kept) {
    int first = rule + HEADER_WORDS;
    int[] operands = Arrays.copyOfRange(words, first, first + words[rule + 1]);
    Kind kind = Kind.of(words[rule]);
    if (kind == Kind.CHOICE) {
      return kept.append(kind, Arrays.stream(operands).filter(productive::get).toArray());
    }
    boolean neverRepeats = kind == Kind.REPEAT && !productive.get(operands[0]);
    return neverRepeats ? kept.append(Kind.SEQUENCE) : kept.append(kind, operands);
  }

  private int shared(Kind kind, int... operands) {
    IntBuffer key = IntBuffer.allocate(1 + operands.length).put(kind.word()).put(operands);
    return known.computeIfAbsent(key.flip(), _ -> append(kind, operands));
  }

  private int append(Kind kind, int... operands) {
    int rule = size;
    int end = rule + HEADER_WORDS + operands.length;
    onGrowth.accept(end);
    if (end > words.length) {
      words = Arrays.copyOf(words, 2 * end);
    }
    words[rule] = kind.word();
    words[rule + 1] = operands.length;
    System.arraycopy(operands, 0, words, rule + HEADER_WORDS, operands.length);
    size = end;
    return rule;
  }
}
