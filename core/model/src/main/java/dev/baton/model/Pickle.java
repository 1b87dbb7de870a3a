package dev.baton.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Reads as much of Python's pickle protocol 2 as a state dict needs. It runs nothing: a name stays
 * a string, and a call a {@link Call}.
 */
final class Pickle {
  record Call(Object function, List<?> arguments) {}

  private static final int TUPLE1 = 0x85;

  private final ByteBuffer in;
  private final List<Object> stack = new ArrayList<>();
  private final Deque<Integer> marks = new ArrayDeque<>();
  private final Map<Integer, Object> memo = new HashMap<>();

  private Pickle(byte[] bytes) {
    in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  /** Whole numbers come as Long and tuples as List. Anything malformed throws. */
  static Object read(byte[] bytes) {
    Pickle pickle = new Pickle(bytes);
    for (int opcode = pickle.unsignedByte(); opcode != '.'; opcode = pickle.unsignedByte()) {
      pickle.apply(opcode);
    }
    return pickle.stack.getLast();
  }

  private void apply(int opcode) {
    switch (opcode) {
      case 0x80 -> in.get(); // the protocol's version
      case '(' -> marks.push(stack.size());
      case '}' -> stack.add(new LinkedHashMap<>());
      case ')' -> stack.add(List.of());
      case 0x88, 0x89 -> stack.add(opcode == 0x88);
      case 'K' -> stack.add((long) unsignedByte());
      case 'M' -> stack.add((long) Short.toUnsignedInt(in.getShort()));
      case 'J' -> stack.add((long) in.getInt());
      case 'X' -> stack.add(text(in.getInt()));
      case 'c' -> stack.add(line() + "." + line());
      case 'q' -> memo.put(unsignedByte(), stack.getLast());
      case 'r' -> memo.put(in.getInt(), stack.getLast());
      case 'h' -> stack.add(requireNonNull(memo.get(unsignedByte())));
      case 'j' -> stack.add(requireNonNull(memo.get(in.getInt())));
      case 't' -> stack.add(popFrom(marks.pop()));
      case TUPLE1, TUPLE1 + 1, TUPLE1 + 2 ->
          stack.add(popFrom(stack.size() - 1 - (opcode - TUPLE1)));
      case 's' -> setItems(popFrom(stack.size() - 2));
      case 'u' -> setItems(popFrom(marks.pop()));
      case 'R' -> call((List<?>) stack.removeLast(), stack.removeLast());
      case 'b' -> stack.removeLast(); // an object's attributes
      case 'Q' -> {} // a persistent id stands for itself
      default ->
          throw new IllegalArgumentException("it has the pickle opcode 0x%02x".formatted(opcode));
    }
  }

  private void call(List<?> arguments, Object function) {
    stack.add(
        function.equals("collections.OrderedDict")
            ? new LinkedHashMap<>()
            : new Call(function, arguments));
  }

  private void setItems(List<Object> keysAndValues) {
    @SuppressWarnings("unchecked")
    Map<String, Object> dict = (Map<String, Object>) stack.getLast();
    for (int i = 0; i < keysAndValues.size(); i += 2) {
      dict.put((String) keysAndValues.get(i), keysAndValues.get(i + 1));
    }
  }

  private List<Object> popFrom(int index) {
    List<Object> top = stack.subList(index, stack.size());
    List<Object> popped = List.copyOf(top);
    top.clear();
    return popped;
  }

  private String text(int bytes) {
    String text = new String(in.array(), in.position(), bytes, UTF_8);
    in.position(in.position() + bytes);
    return text;
  }

  private String line() {
    int end = in.position();
    while (in.get(end) != '\n') {
      end++;
    }
    return text(end + 1 - in.position()).strip();
  }

  private int unsignedByte() {
    return Byte.toUnsignedInt(in.get());
  }
}
