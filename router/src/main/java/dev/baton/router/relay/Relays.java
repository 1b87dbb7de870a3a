package dev.baton.router.relay;

import dev.baton.protocol.Origin;
import dev.baton.router.Departure;
import dev.baton.router.error.ApiException;
import dev.baton.router.intake.Body;
import dev.baton.router.memory.Shares;
import dev.baton.router.pool.ForeignPool;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Limits;
import dev.baton.router.splice.Members;
import dev.baton.router.timeline.Recording;
import dev.baton.router.workers.PriorityOrder;
import dev.baton.routing.PoolKind;
import io.netty.channel.Channel;
import io.netty.handler.codec.http.DefaultHttpHeaders;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.springframework.http.server.reactive.ServerHttpRequestDecorator;
import org.springframework.stereotype.Component;
import org.springframework.web.reactive.HandlerMapping;
import org.springframework.web.server.ServerWebExchange;
import org.springframework.web.util.pattern.PathPattern;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.netty.Connection;

/** The way in to foreign pools. */
@Component
public final class Relays {
  /** Beside the request's id. Any other could choose a worker's peer, as some for sidecars do. */
  private static final List<String> FORWARDED_HEADERS = List.of("traceparent", "tracestate");

  private final Limits limits;
  private final Departure departure;

  private final AtomicLong room = new AtomicLong(Shares.RELAYED_ANSWERS);
  private final AtomicLong requests = new AtomicLong();

  Relays(Limits limits, Departure departure) {
    this.limits = limits;
    this.departure = departure;
  }

  /** Keeps the body for at most as long as {@code use} takes. */
  public Mono<Void> hold(ServerWebExchange exchange, Body body, Function<Upload, Mono<Void>> use) {
    Channel channel = channel(exchange);
    return Mono.using(
        () -> new Upload(room, limits, body),
        use,
        upload -> {
          if (channel.eventLoop().inEventLoop()) {
            upload.close();
          } else {
            channel.eventLoop().execute(upload::close);
          }
        });
  }

  /** Answers the client from this pool. {@code body} is the upload's. */
  public Mono<Void> relay(
      ForeignPool pool,
      Endpoint endpoint,
      ServerWebExchange exchange,
      Upload upload,
      Members body,
      Recording recording) {
    recording.routedTo(pool);
    requireAnswerable(pool, body);
    requireOneEmbedding(pool, body);
    requireJsonAnswer(body);
    if (pool.settings().kind() == PoolKind.VLLM) {
      ReservedFields.eraseMediaIds(endpoint, body);
    }
    DefaultHttpHeaders headers = new DefaultHttpHeaders();
    headers.add(Order.REQUEST_ID, idForWorkers(recording.id(), exchange));
    for (String name : FORWARDED_HEADERS) {
      headers.add(name, exchange.getRequest().getHeaders().getOrEmpty(name));
    }
    Channel channel = channel(exchange);
    // No worker is told it, so it need only be unique in this router.
    Origin origin = new Origin(Long.toString(requests.incrementAndGet()), priority(body));
    PathPattern route =
        exchange.getRequiredAttribute(HandlerMapping.BEST_MATCHING_PATTERN_ATTRIBUTE);
    Order order =
        new Order(
            pool,
            channel.eventLoop(),
            endpoint,
            route.getPatternString(),
            headers,
            origin,
            recording);
    return Mono.create(done -> {
      Delivery delivery = new Delivery(exchange.getResponse(), channel, recording, upload, done);
      Source source =
          ChoiceFanOut.of(order, ReservedFields.removeFrom(body), upload, limits, delivery);
      Disposable overdue =
          departure
              .overdue()
              .subscribe(null, error -> order.onLoop(() -> source.abort((ApiException) error)));
      done.onDispose(() ->
          order.onLoop(() -> {
            overdue.dispose();
            source.close();
          }));
      delivery.drawFrom(source);
    });
  }

  /**
   * vLLM knows a request by this, so one that the client chose is made unique. Its MoRIIO connector
   * also reads a peer's address from what follows three underscores.
   */
  private static String idForWorkers(String id, ServerWebExchange exchange) {
    if (!exchange.getRequest().getHeaders().containsHeader(Order.REQUEST_ID)) {
      return id;
    }
    String suffix = HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong());
    return id.replace("___", "---") + "-" + suffix;
  }

  /** The workers take "5" and 5.0 for 5, and so must the queue. */
  private static int priority(Members body) {
    if (!body.has(PriorityOrder.FIELD)) {
      return 0;
    }
    try {
      return new BigDecimal(body.value(PriorityOrder.FIELD).asString("")).intValueExact();
    } catch (NumberFormatException | ArithmeticException e) {
      throw ApiException.invalid(PriorityOrder.FIELD, "must be an integer of at most 32 bits");
    }
  }

  /**
   * SGLang's decode worker would answer as if the prompt had no tokens, and a score from that would
   * be wrong.
   */
  private static void requireAnswerable(ForeignPool pool, Members body) {
    if (pool.settings().kind() == PoolKind.SGLANG
        && body.has("prompt")
        && body.value("echo").asBoolean(false)
        && body.has("logprobs")
        && pool.routing().handsOver()) {
      throw ApiException.badRequest(
          "unsupported_value",
          "echo",
          "'echo' is not supported with 'logprobs': SGLang scores a prompt only on a plain replica.");
    }
  }

  /**
   * A {@link ChoiceFanOut} splits only {@code prompt}, and vLLM would give the others the first
   * one's KV.
   */
  private static void requireOneEmbedding(ForeignPool pool, Members body) {
    if (pool.settings().kind() == PoolKind.VLLM
        && body.has("prompt_embeds")
        && (body.raw("prompt").readableBytes() > "[]".length()
            || body.batch("prompt_embeds").size() > 1)
        && pool.routing().handsOver()) {
      throw ApiException.badRequest(
          "unsupported_value",
          "prompt_embeds",
          "'prompt_embeds' must be a request's only prompt, since a hand-off carries one.");
    }
  }

  /** vLLM would describe such bytes in a header, and only a worker's body is passed on. */
  private static void requireJsonAnswer(Members body) {
    if (body.value("encoding_format").asString("").startsWith("bytes")) {
      throw ApiException.invalid(
          "encoding_format", "must be 'float' or 'base64' behind this router");
    }
  }

  private static Channel channel(ServerWebExchange exchange) {
    return ServerHttpRequestDecorator.<Connection>getNativeRequest(exchange.getRequest()).channel();
  }
}
