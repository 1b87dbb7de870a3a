package dev.baton.router.relay;

import dev.baton.router.answer.StreamEvent;
import dev.baton.router.answer.Usage;
import dev.baton.router.error.ApiException;
import dev.baton.router.request.Endpoint;
import dev.baton.router.request.Limits;
import dev.baton.router.splice.Members;
import dev.baton.routing.PoolKind;
import dev.baton.routing.placement.Assignment;
import io.netty.buffer.ByteBuf;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.SequencedSet;
import org.jspecify.annotations.Nullable;

/**
 * Makes a request of its own for each choice, where a hand-off can carry only one. SGLang refuses
 * {@code n} above 1. vLLM names the blocks of just one sequence, would read them for every prompt,
 * and lets them go at the first read.
 */
final class ChoiceFanOut implements Source {
  /** More would only fill the workers' queues, and turn other requests away. */
  private static final int MAX_OPEN = 128;

  private final Order order;
  private final Members body;
  private final List<ByteBuf> prompts;
  private final int n;
  private final int choices;
  private final Outlet outlet;
  private final Merger merger;
  private final Collector collector;
  private final SequencedSet<Relay> open = new LinkedHashSet<>();
  private int started;
  private int begun;
  private int ended;
  private Usage usage = Usage.NONE;
  private boolean paused;
  private boolean closed;

  private ChoiceFanOut(
      Order order, Members body, Upload upload, List<ByteBuf> prompts, int n, Outlet outlet) {
    this.order = order;
    this.body = body;
    this.prompts = prompts;
    this.n = n;
    this.choices = n * Math.max(1, prompts.size());
    this.outlet = outlet;
    Usages usages = new Usages(n);
    this.merger = new Merger(usages, body.source().alloc());
    this.collector = new Collector(upload, usages);
    body.source().retain(); // later choices start after the answer has begun
  }

  /** A single relay, if that will do. */
  static Source of(Order order, Members body, Upload upload, Limits limits, Outlet outlet) {
    boolean hasChoices =
        order.endpoint() == Endpoint.CHAT || order.endpoint() == Endpoint.COMPLETIONS;
    int n = hasChoices ? Math.max(1, body.value("n").asInt(1)) : 1;
    boolean isVllm = order.pool().settings().kind() == PoolKind.VLLM;
    List<ByteBuf> prompts =
        order.endpoint() == Endpoint.COMPLETIONS && (isVllm || n > 1)
            ? body.batch("prompt")
            : List.of();
    long choices = (long) n * Math.max(1, prompts.size());
    if (choices == 1
        || body.value("use_beam_search").asBoolean(false)
        || !order.pool().routing().handsOver()) {
      return new Relay(order, 0, body, outlet);
    }
    if (n > limits.maxN()) {
      throw ApiException.invalid(
          "n", "must be an integer from 1 to %d, not %d".formatted(limits.maxN(), n));
    }
    limits.requireFewChoices(choices);
    return new ChoiceFanOut(order, body, upload, prompts, n, outlet);
  }

  @Override
  public void start() {
    while (!closed && started < choices && open.size() < MAX_OPEN) {
      Choice choice = new Choice(started++);
      open.add(choice.relay);
      choice.relay.start();
    }
  }

  /** vLLM's own choices have the seeds that follow the request's, unless that is -1 for none. */
  private Members bodyOf(int choice) {
    Members one = body.without("n"::equals);
    if (!prompts.isEmpty()) {
      one = one.with("prompt", prompts.get(choice / n));
    }
    OptionalLong seed = body.value("seed").asLongOpt();
    return seed.orElse(-1) != -1
        ? one.with("seed", Long.toString(seed.getAsLong() + choice % n))
        : one;
  }

  @Override
  public void pause(boolean on) {
    paused = on;
    List.copyOf(open).forEach(relay -> relay.pause(on));
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      // The last first, or each would get the room of the one before it.
      open.reversed().forEach(Relay::close);
      collector.close();
      if (begun < choices) {
        body.source().release();
      }
    }
  }

  @Override
  public void abort(ApiException error) {
    if (!closed) {
      close();
      outlet.fail(error, ErrorEvents.of(order.endpoint(), error, List.of()));
    }
  }

  private final class Choice implements Outlet {
    private final int index;
    private final Relay relay;
    private @Nullable Assignment nodes;
    private boolean isStream;

    Choice(int index) {
      this.index = index;
      this.relay = new Relay(order.forChoice(index), index, bodyOf(index), this);
    }

    @Override
    public void write(ByteBuf part, Assignment from, boolean streamed) {
      if (nodes == null && ++begun == choices) {
        body.source().release(); // no choice can be retried now
      }
      nodes = from;
      isStream = streamed;
      try {
        if (streamed) {
          outlet.write(merger.renumber(index, part), from, true);
          relay.pause(paused);
        } else {
          collector.add(index, part);
        }
      } catch (ApiException e) {
        abort(e);
      } finally {
        part.release();
      }
    }

    @Override
    public void end(Usage used) {
      open.remove(relay);
      usage = usage.plus(index % n == 0 ? used : new Usage(0, 0, used.completion()));
      if (++ended < choices) {
        order.loop().execute(ChoiceFanOut.this::start);
        return;
      }
      outlet.write(
          isStream ? merger.lastEvents() : collector.whole(),
          Objects.requireNonNull(nodes),
          isStream);
      close();
      outlet.end(usage);
    }

    @Override
    public void fail(ApiException error, @Nullable StreamEvent last) {
      abort(error);
    }
  }
}
