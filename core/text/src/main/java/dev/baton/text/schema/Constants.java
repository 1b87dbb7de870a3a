package dev.baton.text.schema;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import tools.jackson.databind.JsonNode;

/** {@code enum} and {@code const}. */
final class Constants {
  /** Deeper than this, texts with a common start are left side by side. */
  private static final int MAX_FORKS = 32;

  private Constants() {}

  static boolean areListed(Clause clause) {
    return clause.has("enum") || clause.has("const");
  }

  /** The values that every list has and the types admit. */
  static List<JsonNode> listed(Clause clause) {
    List<Collection<JsonNode>> lists = lists(clause);
    Map<Object, JsonNode> common = byValue(lists.getFirst());
    lists.stream().skip(1).forEach(list -> common.keySet().retainAll(byValue(list).keySet()));
    Set<JsonType> types = clause.types();
    return common.values().stream().filter(value -> types.contains(JsonType.of(value))).toList();
  }

  /** Whether a value of the type might satisfy the clause's types and lists. */
  static boolean mayHave(Clause clause, JsonType type) {
    return clause.types().contains(type)
        && lists(clause).stream()
            .allMatch(list -> list.stream().anyMatch(value -> JsonType.of(value) == type));
  }

  /** Whether every list of the clause has the scalar. */
  static boolean mayList(Clause clause, JsonNode scalar) {
    return lists(clause).stream().allMatch(list -> byValue(list).containsKey(key(scalar)));
  }

  /** Whether each schema lists scalars, and no two of them the same one. */
  static boolean areApart(List<Schema> schemas) {
    Set<Object> seen = new HashSet<>();
    return schemas.stream()
        .map(schema ->
            schema.has("$ref") ? List.<Collection<JsonNode>>of() : lists(Clause.of(schema)))
        .allMatch(lists ->
            !lists.isEmpty()
                && !lists.getFirst().isEmpty()
                && lists.getFirst().stream()
                    .allMatch(value -> !value.isContainer() && seen.add(key(value))));
  }

  static List<JsonNode> distinct(List<JsonNode> scalars) {
    return List.copyOf(byValue(scalars).values());
  }

  /** Arrays and objects prove nothing here: equal ones can differ as nodes, as [1] and [1.0] do. */
  static boolean ruleOutEverything(Clause clause) {
    return areListed(clause)
        && lists(clause).stream().flatMap(Collection::stream).noneMatch(JsonNode::isContainer)
        && listed(clause).isEmpty();
  }

  static int rule(List<JsonNode> values, Syntax syntax) {
    List<String> texts = new ArrayList<>();
    for (JsonNode value : values) {
      requireWritable(value, 0, syntax.budget);
      texts.add(value.toString());
    }
    return texts(texts, syntax);
  }

  /** One of the texts, as a trie, so that a long list leaves few ways open at a time. */
  static int texts(List<String> texts, Syntax syntax) {
    texts.forEach(text -> syntax.budget.spend(8 + text.length()));
    return texts.isEmpty()
        ? syntax.rules.choice()
        : trie(texts.stream().distinct().sorted().toList(), 0, 0, syntax);
  }

  /** The rests of sorted texts that agree before {@code from}. */
  private static int trie(List<String> texts, int from, int forks, Syntax syntax) {
    if (texts.size() == 1 || forks == MAX_FORKS) {
      return syntax.rules.choice(
          texts.stream().map(text -> syntax.text(text.substring(from))).toList());
    }
    String first = texts.getFirst();
    int fork = from;
    while (fork < first.length() && first.codePointAt(fork) == texts.getLast().codePointAt(fork)) {
      fork = first.offsetByCodePoints(fork, 1);
    }
    Map<Integer, List<String>> groups = new LinkedHashMap<>();
    for (String text : texts) {
      groups
          .computeIfAbsent(
              fork < text.length() ? text.codePointAt(fork) : -1, _ -> new ArrayList<>())
          .add(text);
    }
    List<Integer> ways = new ArrayList<>();
    for (List<String> group : groups.values()) {
      ways.add(trie(group, fork, forks + 1, syntax));
    }
    return syntax.rules.sequence(
        syntax.text(first.substring(from, fork)), syntax.rules.choice(ways));
  }

  private static void requireWritable(JsonNode value, int depth, Budget budget) {
    if (depth > budget.maxDepth() || (value.isNumber() && !Keywords.isFinite(value))) {
      throw budget.refusal("has a value that is too deep or too large");
    }
    value.forEach(member -> requireWritable(member, depth + 1, budget));
  }

  private static List<Collection<JsonNode>> lists(Clause clause) {
    List<Collection<JsonNode>> lists = new ArrayList<>();
    clause.with("const").forEach(schema -> lists.add(List.of(schema.get("const"))));
    clause.with("enum").forEach(schema -> lists.add(schema.get("enum").values()));
    return lists;
  }

  private static Map<Object, JsonNode> byValue(Collection<JsonNode> values) {
    Map<Object, JsonNode> map = new LinkedHashMap<>();
    values.forEach(value -> map.putIfAbsent(key(value), value));
    return map;
  }

  /** 1 and 1.0 are one value. */
  private static Object key(JsonNode value) {
    return Keywords.isFinite(value) ? Numbers.decimal(value).stripTrailingZeros() : value;
  }
}
