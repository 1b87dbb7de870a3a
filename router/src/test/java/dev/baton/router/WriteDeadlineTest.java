package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundHandlerAdapter;
import io.netty.channel.embedded.EmbeddedChannel;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class WriteDeadlineTest {
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aConnectionStaysOpenOnlyIfItsClientReads(boolean reads) {
    ChannelOutboundHandlerAdapter socket =
        new ChannelOutboundHandlerAdapter() {
          @Override
          public void flush(ChannelHandlerContext context) {
            if (reads) {
              context.flush();
            }
          }
        };
    EmbeddedChannel channel = new EmbeddedChannel(socket, new WriteDeadline(Duration.ofMinutes(1)));
    channel.freezeTime();

    var _ = channel.writeAndFlush("token");
    channel.advanceTimeBy(59, TimeUnit.SECONDS);
    channel.runPendingTasks();
    assertThat(channel.isOpen()).isTrue();
    channel.advanceTimeBy(1, TimeUnit.SECONDS);
    channel.runPendingTasks();

    assertThat(channel.isOpen()).isEqualTo(reads);
  }
}
