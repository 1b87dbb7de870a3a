package dev.baton.model;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Numbers added tokens as Hugging Face's tokenizer does, whatever ids the files give: a known
 * spelling keeps its id, and a new one takes the next.
 */
final class AddedTokens {
  private final Map<String, Integer> ids;
  private final NavigableMap<Integer, AddedToken> byId = new TreeMap<>();
  private int next;

  AddedTokens(Map<String, Integer> vocabulary) {
    ids = new HashMap<>(vocabulary);
    next = vocabulary.size();
  }

  /** Replaces the flags of a token that has been added before. */
  void put(AddedToken token) {
    if (!token.content().isEmpty()) {
      int id = ids.computeIfAbsent(token.content(), _ -> next);
      next = Math.max(next, id + 1);
      byId.put(id, token);
    }
  }

  void putIfAbsent(AddedToken token) {
    if (!byId.containsKey(ids.getOrDefault(token.content(), -1))) {
      put(token);
    }
  }

  /** Of all tokens, added or not. */
  Map<String, Integer> ids() {
    return ids;
  }

  NavigableMap<Integer, AddedToken> byId() {
    return byId;
  }
}
