package dev.baton.router.workers;

import dev.baton.router.nodes.Unfit;
import dev.baton.router.pool.ModelCard;
import java.net.URI;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The names that one pool answers to. Its model is the one in its settings, or else the one that
 * its workers had first. Thread-safe.
 */
final class Catalog {
  private final List<String> given;
  private final Map<URI, List<ModelCard>> listed = new LinkedHashMap<>();
  private String model;
  private volatile List<ModelCard> cards;

  /** Every worker must have each name that the settings give, since it gets the client's. */
  Catalog(List<String> given) {
    this.given = given;
    this.model = given.isEmpty() ? "" : given.getFirst();
    this.cards = given.stream().map(name -> new ModelCard(name, null)).toList();
  }

  /** The last that were heard stand while no worker is up. */
  List<ModelCard> cards() {
    return cards;
  }

  /** Takes a worker's list, and throws if that lacks the pool's model. */
  synchronized void heard(URI worker, List<ModelCard> own) {
    listed.remove(worker);
    if (own.isEmpty()) {
      return;
    }
    if (given.isEmpty() && listed.isEmpty() && !has(own, model)) {
      model = own.getFirst().name();
    }
    for (String name : given.isEmpty() ? List.of(model) : given) {
      if (!has(own, name)) {
        throw new Unfit(
            "it serves '%s', and its pool serves '%s'".formatted(own.getFirst().name(), name));
      }
    }
    listed.put(worker, own);
    Map<String, ModelCard> byName = new LinkedHashMap<>(Map.of(model, new ModelCard(model, null)));
    listed.values().stream()
        .flatMap(List::stream)
        .forEach(card -> byName.merge(card.name(), card, Catalog::shorter));
    cards = List.copyOf(byName.values());
  }

  synchronized void forget(URI worker) {
    listed.remove(worker);
  }

  private static boolean has(List<ModelCard> own, String name) {
    return own.stream().anyMatch(card -> card.name().equals(name));
  }

  private static ModelCard shorter(ModelCard one, ModelCard other) {
    Integer length = one.maxModelLength();
    return length == null || (other.maxModelLength() != null && other.maxModelLength() < length)
        ? other
        : one;
  }
}
