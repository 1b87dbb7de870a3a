package dev.baton.router.workers;

import dev.baton.router.nodes.Unfit;
import dev.baton.router.wire.Connections;
import dev.baton.router.wire.WorkerError;
import dev.baton.router.wire.WorkerRequest;
import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.springframework.http.HttpStatus;
import reactor.core.publisher.MonoSink;

/** Hands the answer to a GET to its subscriber, as {@link WorkerClient#get} describes. */
record Poll(MonoSink<String> sink) implements WorkerRequest.Listener {
  /** The worker has answered with an error. */
  static final class Rejected extends RuntimeException {
    private Rejected(String reason) {
      super(reason, null, false, false);
    }
  }

  @Override
  public void part(ByteBuf bytes, boolean isStream, boolean isLast) {
    String text = bytes.toString(StandardCharsets.UTF_8);
    bytes.release();
    sink.success(text);
  }

  @Override
  public void failed(WorkerError error) {
    if (error.status() == HttpStatus.NOT_FOUND.value()) {
      sink.success();
    } else if (Connections.refusesKey(error.status())) {
      sink.error(new Unfit(error.reason()));
    } else if (error.status() != 0) {
      sink.error(new Rejected(error.reason()));
    } else {
      sink.error(new IOException(error.reason(), error.cause()));
    }
  }
}
