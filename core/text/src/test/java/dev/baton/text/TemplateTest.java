package dev.baton.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.text.jinja.Template;
import java.io.IOException;
import java.io.InputStream;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.core.type.TypeReference;

class TemplateTest {
  private static final Clock CLOCK =
      Clock.fixed(Instant.parse("2025-03-04T05:06:07Z"), ZoneOffset.UTC);

  /** src/test/python/record.py writes rendered.json from the other two files. */
  @TestFactory
  Stream<DynamicTest> rendersAsTransformersDoes() throws IOException {
    Map<String, Object> variables = json("variables.json");
    Map<String, Object> expected = json("rendered.json");
    return Arrays.stream(resource("constructs.txt").split("=== ", -1))
        .skip(1)
        .map(entry -> entry.split("\n", 2))
        .map(entry ->
            DynamicTest.dynamicTest(
                entry[0],
                () ->
                    assertThat(new Template(entry[1], CLOCK).render(variables))
                        .as(entry[0])
                        .isEqualTo(expected.get(entry[0]))));
  }

  @Test
  void readsTheDateFromItsClock() {
    assertThat(render("{{ strftime_now('%d %b %Y, on %A %B %-d at %H:%M') }}"))
        .isEqualTo("04 Mar 2025, on Tuesday March 4 at 05:06");
  }

  @Test
  void aRefusalArrivesAsWritten() {
    String source =
        "{% macro m() %}{{ raise_exception('Roles must alternate') }}{% endmacro %}"
            + "{% for i in [1] %}{% if i %}{% set x = m() %}{% endif %}{% endfor %}";
    assertThatThrownBy(() -> render(source))
        .isInstanceOf(TemplateException.class)
        .hasMessage("Roles must alternate");
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          {{ 'a' + none }}                                   => cannot add a string and null
          {{ tools[0] }}                                     => cannot read 0 of a missing value
          {{ none.strip() }}                                 => cannot call 'strip' on null
          {% for x in 1 %}{% endfor %}                       => expected a list, but found a number
          {{ 'a'.getClass() }}                               => cannot call 'getClass'
          {{ '{{ 1 }}' | render }}                           => the filter 'render'
          {{ '%s %s' | format(1) }}                          => the format '%s' has no value
          {{ 1 is prime }}                                   => the test 'prime'
          {{ today() }}                                      => no function 'today'
          {% include 'other' %}                              => the tag 'include'
          {{ 1 + }}                                          => syntax error
          {{ 1                                               => line 1 is not closed
          {{ range(1000000) }}                               => at most 100000
          {% macro m() %}{{ m() }}{% endmacro %}{{ m() }}    => too deeply
          """)
  void aFailureNamesItsCause(String source, String cause) {
    assertThatThrownBy(() -> render(source))
        .isInstanceOf(TemplateException.class)
        .hasMessageContaining(cause);
  }

  @Test
  void renderingsShareNothing() throws Exception {
    Template template =
        new Template(
            "{{ ns is defined }}{% set ns = namespace(sum=0) %}{% for i in range(n) %}"
                + "{% set ns.sum = ns.sum + 2 %}{% endfor %}{{ ns.sum }}",
            CLOCK);
    try (var threads = Executors.newFixedThreadPool(8)) {
      List<Future<String>> answers =
          threads.invokeAll(
              IntStream.range(0, 200)
                  .<Callable<String>>mapToObj(n -> () -> template.render(Map.of("n", n)))
                  .toList());
      for (int n = 0; n < answers.size(); n++) {
        assertThat(answers.get(n).get()).isEqualTo("False" + (2 * n));
      }
    }
  }

  private static String render(String source) {
    return new Template(source, CLOCK).render(Map.of());
  }

  private static Map<String, Object> json(String name) throws IOException {
    return Models.JSON.readValue(resource(name), new TypeReference<>() {});
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = TemplateTest.class.getResourceAsStream(name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
