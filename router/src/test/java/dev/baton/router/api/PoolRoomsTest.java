package dev.baton.router.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;

class PoolRoomsTest {
  private static final int SHARED = 3000;

  @Test
  void oneModelsBacklogIsRefusedBeforeItTakesTheOthersMemory() {
    PoolRooms rooms = new PoolRooms(List.of("a", "b"), SHARED);
    Disposable backlog = rooms.within("a", 1200, Mono::never).subscribe();

    assertThatThrownBy(() -> admits(rooms, "a")).hasMessageContaining("this model's open requests");
    assertThat(admits(rooms, "b")).isTrue();
    backlog.dispose();
    assertThat(admits(rooms, "a")).isTrue();
  }

  @Test
  void aLoneModelMayTakeItAll() {
    PoolRooms rooms = new PoolRooms(List.of("a"), SHARED);
    rooms.within("a", 1200, Mono::never).subscribe();

    assertThat(admits(rooms, "a")).isTrue();
  }

  private static boolean admits(PoolRooms rooms, String pool) {
    return rooms.within(pool, 1000, Mono::empty).thenReturn(true).block();
  }
}
