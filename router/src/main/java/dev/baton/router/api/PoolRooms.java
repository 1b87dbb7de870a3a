package dev.baton.router.api;

import dev.baton.router.error.ApiException;
import dev.baton.router.memory.Room;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import reactor.core.publisher.Mono;

/**
 * Keeps one model's backlog from taking all the memory of open requests, in which every other
 * model's requests are prepared too. Thread-safe.
 */
final class PoolRooms {
  private final Map<String, Room> rooms;

  /** Each of several pools may hold two thirds of {@code sharedBytes}, and a lone one all. */
  PoolRooms(List<String> pools, long sharedBytes) {
    String full = "this model's open requests fill their share of its memory";
    rooms =
        pools.stream()
            .filter(_ -> pools.size() > 1)
            .collect(
                Collectors.toMap(Function.identity(), _ -> new Room(sharedBytes / 3 * 2, full)));
  }

  /** Fails with a busy {@link ApiException} at once: a wait would hold the shared memory. */
  Mono<Void> within(String pool, long bytes, Supplier<Mono<Void>> request) {
    Room room = rooms.get(pool);
    return room == null
        ? request.get()
        : Mono.using(
            room::open, claim -> claim.resize(bytes) ? request.get() : Mono.error(room.full()));
  }
}
