package dev.baton.text.jinja;

import com.hubspot.jinjava.el.TruthyTypeConverter;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.ExpressionNode;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Parser;
import org.jspecify.annotations.Nullable;

/**
 * One template's expressions, each parsed when it is first met. Jinjava's own way to evaluate one
 * takes longer than most expressions do. Thread-safe.
 */
final class Expressions {
  private static final Bindings BINDINGS = new Bindings(null, null, new TruthyTypeConverter());

  private static final Builder PYTHON_SYNTAX =
      new Builder() {
        @Override
        protected Parser createParser(String expression) {
          return new OperatorParser(this, expression);
        }
      };

  /** Bounded by the template's source, since no value is ever evaluated. */
  private final Map<String, ExpressionNode> parsed = new ConcurrentHashMap<>();

  /** In the scope of the {@linkplain Rendering#current current} rendering. */
  @Nullable Object evaluate(String expression) {
    return parsed
        .computeIfAbsent(
            expression, text -> PYTHON_SYNTAX.build("#{" + text.strip() + "}").getRoot())
        .getValue(BINDINGS, null, null);
  }
}
