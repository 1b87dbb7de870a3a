package dev.baton.transfer.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Protocol;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Against a UCX that refuses to destroy a key that a request still uses. */
class KeyLifetimeTest {
  private final List<String> calls = new ArrayList<>();
  private final KeyLifetime lifetime = new KeyLifetime(this::destroyKeys, () -> calls.add("close"));
  private int requests;

  @Test
  void idleKeysGoBeforeTheirEndpoint() {
    post().free();
    assertThat(calls).isEmpty();

    lifetime.close();
    assertThat(calls).containsExactly("keys", "close");
  }

  @Test
  void keysOutliveTheHungReadsThatTheCloseCuts() {
    Driver.Get first = post();
    Driver.Get second = post();

    lifetime.close();
    first.free();
    assertThat(calls).containsExactly("close");

    second.free();
    assertThat(calls).containsExactly("close", "keys");
  }

  private void destroyKeys() {
    assertThat(requests).as("requests that use the keys").isZero();
    calls.add("keys");
  }

  private Driver.Get post() {
    requests++;
    return lifetime.track(
        new Driver.Get() {
          @Override
          public boolean isDone() {
            return calls.contains("close");
          }

          @Override
          public Protocol protocol() {
            return new Protocol("zero-copy rc_mlx5/mlx5_0:1");
          }

          @Override
          public void free() {
            requests--;
          }
        });
  }
}
