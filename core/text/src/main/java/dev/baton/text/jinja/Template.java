package dev.baton.text.jinja;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.LegacyOverrides;
import com.hubspot.jinjava.tree.Node;
import dev.baton.text.TemplateException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A parsed Jinja template. Thread-safe. */
public final class Template {
  private static final JinjavaConfig CONFIG =
      JinjavaConfig.newBuilder()
          // Otherwise Jinjava would run template syntax that it finds in a user's message.
          .withNestedInterpretationEnabled(false)
          .withLegacyOverrides(
              LegacyOverrides.newBuilder()
                  .withUseNaturalOperatorPrecedence(true)
                  .withParseWhitespaceControlStrictly(true)
                  .build())
          .build();

  private final Jinjava jinjava = new Jinjava(CONFIG);
  private final Expressions expressions = new Expressions();
  private final Map<String, Functions.Function> functions;
  private final List<Node> nodes;

  /**
   * @param clock what {@code strftime_now} reads
   * @throws TemplateException if a tag is unknown or is not closed
   */
  public Template(String source, Clock clock) {
    functions = Functions.all(clock);
    Tags.all().forEach(jinjava::registerTag);
    nodes = new Rendering(jinjava, expressions).parse(Source.normalize(source)).getChildren();
  }

  /** The variables hold what JSON can: maps, lists, strings, numbers, booleans and null. */
  public String render(Map<String, ? extends @Nullable Object> variables) {
    Rendering rendering = new Rendering(jinjava, expressions);
    functions.forEach(rendering::define);
    variables.forEach((name, json) -> {
      Object value = Values.fromJson(json);
      rendering.budget.allowFor(value);
      rendering.define(name, value);
    });
    return rendering.run(nodes);
  }
}
