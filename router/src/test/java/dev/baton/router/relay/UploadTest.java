package dev.baton.router.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Body;
import dev.baton.router.memory.Room;
import dev.baton.router.request.Limits;
import io.netty.buffer.Unpooled;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class UploadTest {
  private static final Limits LIMITS = new Limits(1, 64, 1, 1, 1, 1, 1, 1);

  private final AtomicLong room = new AtomicLong(1000);

  @Test
  void collectedChoicesTakeRoomAsTheyCome() {
    Body body = new Body(Unpooled.buffer(), new Room(1, "full").open());
    try (Upload upload = new Upload(room, LIMITS, body)) {
      upload.charge(700);
      assertIsBusy(() -> upload.charge(400));
    }

    assertThat(room).hasValue(1000);
  }

  private static void assertIsBusy(Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            ApiException.class, error -> assertThat(error.status().value()).isEqualTo(429));
  }
}
