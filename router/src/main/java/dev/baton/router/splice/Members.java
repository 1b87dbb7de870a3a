package dev.baton.router.splice;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.router.error.ApiException;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.CompositeByteBuf;
import io.netty.buffer.Unpooled;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.MissingNode;

/**
 * A JSON object as the bytes that it came in, and changes to its members. Of two with one name the
 * last counts, as in Python, and a change replaces both. Immutable but for {@link #erase}, and
 * valid for as long as its bytes.
 */
public final class Members {
  /** Of a value that is parsed: a name, a number or a few options. */
  private static final int MAX_PARSED_BYTES = 16 << 10;

  /** Its text is [start, end), and its value's begins at {@code valueStart}. */
  record Member(String name, int start, int valueStart, int end) {}

  private final ByteBuf json;
  private final int maxDepth;
  private final List<Member> kept;

  /** Values as JSON, by names that need no escapes. */
  private final Map<String, ByteBuf> added;

  private Members(ByteBuf json, int maxDepth, List<Member> kept, Map<String, ByteBuf> added) {
    this.json = json;
    this.maxDepth = maxDepth;
    this.kept = kept;
    this.added = added;
  }

  /** Throws an {@link ApiException} unless the bytes hold one object. */
  public static Members of(ByteBuf json, int maxDepth) {
    return new Members(json, maxDepth, new Scanner(json, maxDepth).object(), Map.of());
  }

  /** The bytes that all this refers to, for a holder to retain. */
  public ByteBuf source() {
    return json;
  }

  /** A value's JSON, which is empty if there is none or it is null. */
  public ByteBuf raw(String name) {
    ByteBuf given = added.get(name);
    if (given != null) {
      return given.slice();
    }
    for (Member member : kept.reversed()) {
      if (member.name().equals(name)) {
        return json.getByte(member.valueStart()) == 'n'
            ? Unpooled.EMPTY_BUFFER
            : slice(json, member);
      }
    }
    return Unpooled.EMPTY_BUFFER;
  }

  public boolean has(String name) {
    return raw(name).isReadable();
  }

  /** A short value. It is missing if there is none, or it is null, long or malformed. */
  public JsonNode value(String name) {
    ByteBuf value = raw(name);
    try {
      return !value.isReadable() || value.readableBytes() > MAX_PARSED_BYTES
          ? MissingNode.getInstance()
          : JsonMapper.shared().readTree(ByteBufUtil.getBytes(value));
    } catch (JacksonException e) {
      return MissingNode.getInstance();
    }
  }

  public Optional<Members> object(String name) {
    ByteBuf value = raw(name);
    return value.isReadable() && value.getByte(0) == '{'
        ? Optional.of(of(value, maxDepth))
        : Optional.empty();
  }

  /**
   * The items of an array of strings or of arrays. Empty for any other value, such as token ids.
   */
  public List<ByteBuf> batch(String name) {
    byte first = startOfFirstItem(name);
    return first == '"' || first == '[' ? items(name) : List.of();
  }

  /** 0 unless the value is an array. */
  private byte startOfFirstItem(String name) {
    ByteBuf value = raw(name);
    return value.isReadable() && value.getByte(0) == '['
        ? value.getByte(value.forEachByte(1, value.readableBytes() - 1, Character::isWhitespace))
        : 0;
  }

  /** Empty unless the value is an array. */
  public List<ByteBuf> items(String name) {
    ByteBuf value = raw(name);
    return value.isReadable() && value.getByte(0) == '['
        ? new Scanner(value, maxDepth).array().stream().map(item -> slice(value, item)).toList()
        : List.of();
  }

  /** The items of an array that are objects. Token ids, which may be very many, are not read. */
  public List<Members> objects(String name) {
    byte first = startOfFirstItem(name);
    if (first == 0 || Character.isDigit(first)) {
      return List.of();
    }
    return items(name).stream()
        .filter(item -> item.getByte(0) == '{')
        .map(item -> of(item, maxDepth))
        .toList();
  }

  /**
   * Overwrites the members of this name with spaces, in the bytes themselves, so that the objects
   * around this one need no copy. They stay valid, and this one does not.
   */
  public void erase(String name) {
    boolean isFirst = true;
    for (int i = 0; i < kept.size(); i++) {
      Member member = kept.get(i);
      if (!member.name().equals(name)) {
        isFirst = false;
        continue;
      }
      int from = isFirst ? member.start() : kept.get(i - 1).end();
      int to = isFirst && i + 1 < kept.size() ? kept.get(i + 1).start() : member.end();
      for (int at = from; at < to; at++) {
        json.setByte(at, ' ');
      }
    }
  }

  public Members with(String name, String valueJson) {
    return with(name, Unpooled.wrappedBuffer(valueJson.getBytes(UTF_8)));
  }

  /** Bytes outside the heap are not copied, so the result is valid only while they last too. */
  public Members with(String name, ByteBuf valueJson) {
    Members changed = without(name::equals);
    changed.added.put(name, valueJson);
    return changed;
  }

  public Members without(Predicate<String> names) {
    List<Member> left = new ArrayList<>(kept);
    left.removeIf(member -> names.test(member.name()));
    Map<String, ByteBuf> others = new LinkedHashMap<>(added);
    others.keySet().removeIf(names);
    return new Members(json, maxDepth, left, others);
  }

  /** The object as it now is, for the caller to release. What is unchanged is not copied. */
  public ByteBuf write() {
    ByteBufAllocator allocator = json.alloc();
    CompositeByteBuf out = allocator.compositeDirectBuffer(2 * (kept.size() + added.size()) + 2);
    StringBuilder text = new StringBuilder("{");
    for (int first = 0, last = 0; first < kept.size(); first = ++last) {
      while (last + 1 < kept.size() && areNeighbours(kept.get(last), kept.get(last + 1))) {
        last++;
      }
      int start = kept.get(first).start();
      out.addComponent(true, ByteBufUtil.writeUtf8(allocator, first == 0 ? "{" : ","));
      out.addComponent(true, json.retainedSlice(start, kept.get(last).end() - start));
      text.setLength(0);
    }
    String comma = kept.isEmpty() ? "" : ",";
    for (Map.Entry<String, ByteBuf> member : added.entrySet()) {
      text.append(comma).append('"').append(member.getKey()).append("\":");
      if (member.getValue().isDirect()) {
        out.addComponent(true, ByteBufUtil.writeUtf8(allocator, text));
        out.addComponent(true, member.getValue().retainedSlice());
        text.setLength(0);
      } else {
        text.append(member.getValue().toString(UTF_8));
      }
      comma = ",";
    }
    return out.addComponent(true, ByteBufUtil.writeUtf8(allocator, text.append('}')));
  }

  @Override
  public String toString() {
    ByteBuf bytes = write();
    try {
      return bytes.toString(UTF_8);
    } finally {
      bytes.release();
    }
  }

  /** Any member between them would have a quote. */
  private boolean areNeighbours(Member one, Member next) {
    return json.indexOf(one.end(), next.start(), (byte) '"') < 0;
  }

  private static ByteBuf slice(ByteBuf json, Member member) {
    return json.slice(member.valueStart(), member.end() - member.valueStart());
  }
}
