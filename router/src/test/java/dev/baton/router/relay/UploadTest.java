package dev.baton.router.relay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.router.error.ApiException;
import dev.baton.router.request.Limits;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.Unpooled;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class UploadTest {
  private static final Limits LIMITS = new Limits(1, 64, 1, 1, 1, 1, 1, 1);

  private final AtomicLong room = new AtomicLong(1000);

  @Test
  void bodiesPastTheRoomGetA429UntilOneIsClosed() {
    try (Upload _ = open(600)) {
      assertIsBusy(() -> open(600).close());
    }
    open(600).close();

    assertThat(room).hasValue(1000);
  }

  @Test
  void aBodyOfUnknownLengthAndCollectedChoicesTakeRoomAsTheyCome() {
    try (Upload upload = open(-1)) {
      upload.add(Unpooled.wrappedBuffer(new byte[500]));
      upload.charge(400);
      assertIsBusy(() -> upload.charge(400));
      assertIsBusy(() -> upload.add(Unpooled.wrappedBuffer(new byte[600])));
    }

    assertThat(room).hasValue(1000);
  }

  private Upload open(long announcedBytes) {
    return new Upload(room, LIMITS, ByteBufAllocator.DEFAULT, announcedBytes);
  }

  private static void assertIsBusy(Runnable action) {
    assertThatThrownBy(action::run)
        .isInstanceOfSatisfying(
            ApiException.class, error -> assertThat(error.status().value()).isEqualTo(429));
  }
}
