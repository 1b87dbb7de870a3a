package dev.baton.router.pool;

import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.ModelIdentity;
import dev.baton.router.error.ApiException;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.http.HttpStatus;

/**
 * Finds a node's pool by its model. A served name that the node was given decides. Without one it
 * is the only pool that the model fits, or else the one with the same commit.
 */
final class PoolChoice {
  private PoolChoice() {}

  static BatonPool among(List<BatonPool> pools, ModelIdentity model, Fingerprint fingerprint) {
    String name = model.servedName();
    List<BatonPool> candidates =
        name.equals(model.id()) ? pools : those(pools, pool -> pool.servedNames().contains(name));
    if (candidates.isEmpty()) {
      throw refusal(
          "it serves %s as '%s', and no pool of Baton's nodes has that name; the router serves %s"
              .formatted(model.name(), name, describe(pools)));
    }
    List<BatonPool> fitting =
        those(candidates, pool -> pool.fitness().mismatch(model, fingerprint).isEmpty());
    if (fitting.isEmpty()) {
      throw refusal(misfit(candidates, model, fingerprint));
    }
    List<BatonPool> closest =
        fitting.size() == 1 ? fitting : those(fitting, pool -> nameOf(pool).equals(model.name()));
    if (closest.size() != 1) {
      throw refusal(
          "it serves %s, which could be any of %s; give it --served-model-name"
              .formatted(model.name(), describe(fitting)));
    }
    return closest.getFirst();
  }

  /** With the reason of the pool that the node was meant for, if that is clear. */
  private static String misfit(List<BatonPool> pools, ModelIdentity model, Fingerprint print) {
    return pools.stream()
        .filter(pool -> pools.size() == 1 || identityOf(pool).filter(model::hasIdOf).isPresent())
        .flatMap(pool -> pool.fitness().mismatch(model, print).stream())
        .findFirst()
        .orElse(
            "it serves %s, and the router only %s; give it one of those as --model"
                .formatted(model.name(), describe(pools)));
  }

  private static List<BatonPool> those(List<BatonPool> pools, Predicate<BatonPool> test) {
    return pools.stream().filter(test).toList();
  }

  private static Optional<ModelIdentity> identityOf(BatonPool pool) {
    return Optional.ofNullable(pool.fitness().model());
  }

  private static String nameOf(BatonPool pool) {
    return identityOf(pool).orElseThrow().name();
  }

  private static String describe(List<BatonPool> pools) {
    return pools.isEmpty()
        ? "only other engines' workers"
        : pools.stream()
            .map(pool -> "%s as '%s'".formatted(nameOf(pool), pool.modelName()))
            .collect(Collectors.joining(", "));
  }

  private static ApiException refusal(String reason) {
    return new ApiException(HttpStatus.CONFLICT, "wrong_model", null, reason);
  }
}
