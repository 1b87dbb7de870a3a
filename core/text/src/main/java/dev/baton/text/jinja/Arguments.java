package dev.baton.text.jinja;

import com.hubspot.jinjava.el.ext.NamedParameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a template passes to a function, method, filter or test. */
record Arguments(List<Object> positional, Map<String, Object> named) {
  /** A dict passed as {@code **dict}. */
  record Spread(Object dict) {}

  static Arguments of(List<Object> values) {
    Arguments arguments = new Arguments(new ArrayList<>(), new LinkedHashMap<>());
    for (Object value : values) {
      if (value instanceof NamedParameter parameter) {
        arguments.named.put(parameter.getName(), parameter.getValue());
      } else if (value instanceof Spread(Object dict)) {
        Values.pairs(dict)
            .forEach(pair -> arguments.named.put(Values.text(pair.getFirst()), pair.getLast()));
      } else {
        arguments.positional.add(value);
      }
    }
    return arguments;
  }

  Object get(int index) {
    return index < positional.size() ? positional.get(index) : Nothing.UNDEFINED;
  }

  Object get(int index, String name, Object otherwise) {
    return index < positional.size() ? positional.get(index) : named.getOrDefault(name, otherwise);
  }

  boolean flag(int index, String name) {
    return Values.isTrue(get(index, name, false));
  }

  Arguments from(int index) {
    int size = positional.size();
    return new Arguments(positional.subList(Math.min(index, size), size), named);
  }
}
