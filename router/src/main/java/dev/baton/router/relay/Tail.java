package dev.baton.router.relay;

import dev.baton.router.answer.Usage;
import dev.baton.router.wire.Events;
import dev.baton.router.wire.WorkerEvent;
import io.netty.buffer.ByteBuf;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;

/**
 * The last parts of a stream, which say how it ended and what it used. They are looked into only at
 * the end, so an event on its way costs no copy and no parsing.
 */
final class Tail implements AutoCloseable {
  /** Holds what follows a usage or an error. The event that reaches into it is kept whole. */
  private static final int BYTES = 1024;

  /** An error, a usage and the end. */
  private static final int EVENTS = 3;

  private final Deque<ByteBuf> parts = new ArrayDeque<>();
  private int bytes;
  private Usage opening = Usage.NONE;

  /** Shares the part's bytes, whose writer index must stay. */
  void add(ByteBuf part) {
    if (!part.isReadable()) {
      return;
    }
    WorkerEvent first = parts.isEmpty() ? Events.next(part, 0) : null;
    if (first != null
        && first.name().equals("message_start")) { // only there does SGLang count a prompt
      opening = usageIn(List.of(first));
    }
    parts.addLast(part.retain());
    bytes += part.writerIndex();
    while (bytes - parts.getFirst().writerIndex() >= BYTES) {
      bytes -= parts.getFirst().writerIndex();
      parts.removeFirst().release();
    }
  }

  /** The last few, latest first. Valid until it is closed. */
  List<WorkerEvent> events() {
    List<WorkerEvent> events = new ArrayList<>();
    for (ByteBuf part : parts) {
      int from = Events.endOfLast(part.slice(0, Math.max(0, part.writerIndex() - BYTES)), 0);
      events.addAll(Events.in(part.slice(from, part.writerIndex() - from)));
    }
    return events.reversed().subList(0, Math.min(EVENTS, events.size()));
  }

  /** A chat's stream has it only if its client asked. */
  Usage usage(List<WorkerEvent> events) {
    Usage last = usageIn(events);
    return last.prompt() > 0
        ? last
        : new Usage(opening.prompt(), opening.cached(), last.completion());
  }

  private static Usage usageIn(List<WorkerEvent> events) {
    for (WorkerEvent event : events) {
      Optional<Usage> usage = WorkerUsage.in(event);
      if (usage.isPresent()) {
        return usage.get();
      }
    }
    return Usage.NONE;
  }

  @Override
  public void close() {
    parts.forEach(ByteBuf::release);
    parts.clear();
  }
}
