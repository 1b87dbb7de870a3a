package dev.baton.text;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.text.jinja.Template;
import java.time.Clock;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TemplateBoundsTest {
  @Test
  void indentingDeepListsCannotFillTheHeap() {
    Object tools = Collections.nCopies(100_000, 1);
    for (int depth = 0; depth < 50; depth++) {
      tools = List.of(tools);
    }
    Map<String, Object> variables = Map.of("tools", tools);
    assertThatThrownBy(() -> render("{{ tools | tojson(indent=4) }}", variables))
        .isInstanceOf(TemplateException.class)
        .hasMessageContaining("longer than the request");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{% for i in range(100) %}{{ text }}{% endfor %}",
        "{% set ns = namespace(all='') %}{% for i in range(100) %}"
            + "{% set ns.all = ns.all ~ text %}{% endfor %}"
      })
  void repeatingALongTextCannotEither(String source) {
    assertThatThrownBy(() -> render(source, Map.of("text", "a".repeat(1 << 20))))
        .isInstanceOf(TemplateException.class)
        .hasMessageContaining("longer than the request");
  }

  @Test
  void workThatGrowsFasterThanTheInputEnds() {
    String source = "{% for m in messages %}{{ m in messages }}{% endfor %}";
    assertThatThrownBy(() -> render(source, Map.of("messages", Collections.nCopies(50_000, "a"))))
        .isInstanceOf(TemplateException.class)
        .hasMessageContaining("too many steps");
  }

  @Test
  void aTextOfAnyLengthMayBeWrittenOnce() {
    String text = "a".repeat(10 << 20);
    assertThat(render("{{ '<' + text | trim + '>' }}", Map.of("text", text)).length())
        .isEqualTo(text.length() + 2);
  }

  private static String render(String source, Map<String, Object> variables) {
    return new Template(source, Clock.systemUTC()).render(variables);
  }
}
