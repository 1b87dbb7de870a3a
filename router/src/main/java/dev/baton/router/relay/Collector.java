package dev.baton.router.relay;

import dev.baton.router.error.ApiException;
import dev.baton.router.splice.Members;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.CompositeByteBuf;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Makes one answer of those to a {@link ChoiceFanOut}'s requests, if they are not streamed. With
 * log-probabilities each can be megabytes, so they stay outside the heap.
 */
final class Collector implements AutoCloseable {
  private static final int MAX_MIB = 32;
  private static final int MAX_DEPTH = 64;

  private final Upload upload;
  private final Usages usages;
  private final Map<Integer, ByteBuf> choices = new TreeMap<>();
  private long bytes;
  private @Nullable Members first;

  Collector(Upload upload, Usages usages) {
    this.upload = upload;
    this.usages = usages;
  }

  void add(int index, ByteBuf answer) {
    bytes += answer.readableBytes();
    if (bytes > MAX_MIB << 20) {
      throw ApiException.invalid(
          "stream", "must be true for an answer of over %d MiB".formatted(MAX_MIB));
    }
    upload.charge(answer.capacity());
    try {
      Members whole = Members.of(answer, MAX_DEPTH);
      Members choice = Members.of(whole.items("choices").getFirst(), MAX_DEPTH);
      choices.put(index, choice.with("index", Integer.toString(index)).write());
      usages.note(index, whole.value("usage"));
      if (first == null) {
        first = whole;
        answer.retain();
      }
    } catch (ApiException | NoSuchElementException e) {
      throw ApiException.unavailable(
          "the decode worker's answer is not a JSON object with a choice");
    }
  }

  /** For the caller to release. */
  ByteBuf whole() {
    Members frame = Objects.requireNonNull(first);
    ByteBufAllocator allocator = frame.source().alloc();
    CompositeByteBuf array = allocator.compositeDirectBuffer(2 * choices.size() + 1);
    try {
      for (ByteBuf choice : choices.values()) {
        array.addComponent(true, ByteBufUtil.writeUtf8(allocator, array.isReadable() ? "," : "["));
        array.addComponent(true, choice.retain());
      }
      Members answer =
          frame.with("choices", array.addComponent(true, ByteBufUtil.writeUtf8(allocator, "]")));
      return usages
          .total()
          .map(total -> answer.with("usage", total.toString()))
          .orElse(answer)
          .write();
    } finally {
      array.release();
    }
  }

  @Override
  public void close() {
    choices.values().forEach(ByteBuf::release);
    if (first != null) {
      first.source().release();
    }
  }
}
