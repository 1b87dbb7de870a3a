package dev.baton.router.nodes;

import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Wire;
import dev.baton.router.memory.Room;
import dev.baton.router.memory.Shares;
import org.springframework.http.MediaType;
import org.springframework.http.ReactiveHttpOutputMessage;
import org.springframework.web.reactive.function.BodyInserter;
import reactor.core.publisher.Mono;

/**
 * Writes orders. An order's JSON is larger than its prompt, and each choice has its own, so it is
 * made only when there is room for it and kept only until it has been sent.
 */
final class OrderBodies {
  /** Six digits and a comma. */
  private static final int BYTES_PER_WORD = 7;

  private final Room room = new Room(Shares.ORDERS, "too many orders wait to be sent");

  BodyInserter<DecodeOrder, ReactiveHttpOutputMessage> of(DecodeOrder order) {
    long bytes = (long) BYTES_PER_WORD * order.generation().size();
    return (request, _) ->
        Mono.using(
            room::open,
            claim ->
                Mono.fromFuture(claim.growTo(bytes), true)
                    .then(Mono.defer(() -> write(order, request))));
  }

  private static Mono<Void> write(DecodeOrder order, ReactiveHttpOutputMessage request) {
    byte[] json = Wire.JSON.writeValueAsBytes(order);
    request.getHeaders().setContentType(MediaType.APPLICATION_JSON);
    request.getHeaders().setContentLength(json.length);
    return request.writeWith(Mono.just(request.bufferFactory().wrap(json)));
  }
}
