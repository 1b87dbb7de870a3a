package dev.baton.text.jinja;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.JinjavaConfig;
import com.hubspot.jinjava.interpret.FatalTemplateErrorsException;
import dev.baton.text.TemplateException;
import java.time.Clock;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A Jinja template. Thread-safe. */
public final class Template {
  private final String source;
  private final Jinjava jinjava;

  public Template(String source, Clock clock) {
    this.source = source;
    this.jinjava =
        new Jinjava(
            JinjavaConfig.newBuilder()
                .withTimeZone(clock.getZone())
                .withNestedInterpretationEnabled(false)
                .withTrimBlocks(true)
                .withLstripBlocks(true)
                .withLegacyOverrides(com.hubspot.jinjava.LegacyOverrides.newBuilder().withUseTrimmingForNotesAndExpressions(true).build())
                .build());
  }

  public String render(Map<String, ? extends @Nullable Object> variables) {
    try {
      return jinjava.render(source, variables);
    } catch (FatalTemplateErrorsException e) {
      throw new TemplateException(String.valueOf(e.getMessage()));
    }
  }
}
