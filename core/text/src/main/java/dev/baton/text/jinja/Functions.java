package dev.baton.text.jinja;

import com.hubspot.jinjava.el.ext.AbstractCallableMethod;
import com.hubspot.jinjava.objects.Namespace;
import com.hubspot.jinjava.objects.date.StrftimeFormatter;
import dev.baton.text.TemplateException;
import java.time.Clock;
import java.time.ZonedDateTime;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;

/**
 * The functions that transformers gives a template. They are variables, so they test as defined.
 */
final class Functions {
  /** As in Jinja's sandbox. */
  private static final int LONGEST_RANGE = 100_000;

  interface Function {
    Object call(Arguments arguments);
  }

  private Functions() {}

  static Map<String, Function> all(Clock clock) {
    return Map.of(
        "raise_exception", Functions::raise,
        "strftime_now", given -> now(clock, Values.text(given.get(0, "format", Nothing.NONE))),
        "namespace", given -> new Namespace(dict(given)),
        "dict", Functions::dict,
        "range", Functions::range);
  }

  static Object call(String name, List<Object> arguments) {
    return switch (Rendering.current().variable(name)) {
      case Function function -> function.call(Arguments.of(arguments));
      case AbstractCallableMethod macro -> macro.evaluate(arguments.toArray());
      default -> throw new TemplateException("there is no function '" + name + "'");
    };
  }

  private static Object raise(Arguments given) {
    throw new TemplateException(Printing.str(given.get(0, "message", "")));
  }

  private static String now(Clock clock, String format) {
    return StrftimeFormatter.format(ZonedDateTime.now(clock), format, Locale.US);
  }

  private static Map<String, Object> dict(Arguments given) {
    Map<String, Object> dict = new LinkedHashMap<>();
    Values.pairs(given.get(0, "", Map.of()))
        .forEach(pair -> dict.put(Values.text(pair.getFirst()), pair.getLast()));
    dict.putAll(given.named());
    return dict;
  }

  private static Object range(Arguments given) {
    boolean fromZero = given.positional().size() < 2;
    long start = fromZero ? 0 : Values.integer(given.get(0));
    long stop = Values.integer(given.get(fromZero ? 0 : 1));
    long step = Values.integer(given.get(2, "step", 1));
    long count = Math.ceilDiv(stop - start, step);
    if (count > LONGEST_RANGE) {
      throw new TemplateException("a range may hold at most " + LONGEST_RANGE + " numbers");
    }
    return LongStream.range(0, count).mapToObj(i -> start + i * step).toList();
  }
}
