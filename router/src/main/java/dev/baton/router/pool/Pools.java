package dev.baton.router.pool;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** All the pools, with the default one first. */
public record Pools(List<Pool> all) implements AutoCloseable {
  /** The router's only pool, if it is Baton's: no body need then be searched for its model. */
  public Optional<BatonPool> onlyBaton() {
    return all.size() == 1 && all.getFirst() instanceof BatonPool pool
        ? Optional.of(pool)
        : Optional.empty();
  }

  /** Those of Baton's own nodes. */
  public List<BatonPool> batons() {
    return all.stream().filter(BatonPool.class::isInstance).map(BatonPool.class::cast).toList();
  }

  /** Each name once, as the pool that serves it describes it. */
  public List<ModelCard> models() {
    return all.stream()
        .flatMap(pool ->
            pool.models().stream()
                .filter(card -> named(card.name()).filter(pool::equals).isPresent()))
        .toList();
  }

  /** A name in a pool's settings is that pool's, whatever another's workers come to list. */
  private Optional<Pool> named(String model) {
    return all.stream()
        .filter(pool -> pool.settings().servedModelName().contains(model))
        .findFirst()
        .or(() -> all.stream().filter(pool -> pool.servedNames().contains(model)).findFirst());
  }

  /**
   * The pool for a request, which is the first if it names no model.
   *
   * @throws ApiException if there is none
   */
  public Pool serving(Members body) {
    JsonNode name = body.value("model");
    if (!name.isString() && body.has("model")) {
      throw ApiException.invalid("model", "must be a string that names a model");
    }
    String model = name.stringValue("");
    return model.isEmpty() ? all.getFirst() : named(model).orElseGet(() -> nameless(model));
  }

  /** A pool whose workers have not named their model may have this one. */
  private Pool nameless(String model) {
    List<Pool> nameless = all.stream().filter(pool -> pool.servedNames().isEmpty()).toList();
    if (nameless.isEmpty()) {
      throw unknown(model);
    }
    if (nameless.size() > 1) {
      throw ApiException.unavailable("the workers of several pools have yet to name their models");
    }
    return nameless.getFirst();
  }

  /**
   * The pool of a node that no pool lists.
   *
   * @throws ApiException if there is none, or several
   */
  public BatonPool placeOf(ModelIdentity model, Fingerprint fingerprint) {
    return PoolChoice.among(batons(), model, fingerprint);
  }

  public ApiException unknown(String model) {
    return ApiException.unknownModel(model, models().stream().map(ModelCard::name).toList());
  }

  /**
   * Why no pool at all can serve a request. One model's outage must not take the others' router
   * away.
   */
  public Optional<String> obstacle() {
    List<String> reasons = new ArrayList<>();
    for (Pool pool : all) {
      Optional<String> reason = pool.routing().obstacle();
      if (reason.isEmpty()) {
        return reason;
      }
      reasons.add(reason.get() + (all.size() > 1 ? " in the pool " + pool.name() : ""));
    }
    return Optional.of(String.join("; ", reasons));
  }

  public int queued() {
    return all.stream().mapToInt(pool -> pool.routing().queued()).sum();
  }

  @Override
  public void close() {
    all.forEach(Pool::close);
  }
}
