package dev.baton.bench.serve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.Limits;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class MeasurementTest {
  private static final Measurement BEFORE_ANY_RUN =
      new Measurement(
          "label", List.of(), "m", "load", null, new Limits(1, 1), new Goodput(0, null), List.of());

  @TempDir Path folder;

  @Test
  void whatMayBeNullIsReadBackAndPlotted() throws IOException {
    Measurement read = read(BEFORE_ANY_RUN.json());

    assertThat(read).isEqualTo(BEFORE_ANY_RUN);
    assertThat(new Comparison(List.of(read)).html()).contains("<h2>label</h2>");
  }

  @Test
  void aResultFromBeforeFirstGapsWereReportedOpensWhole() throws Exception {
    Path file = Path.of(MeasurementTest.class.getResource("without-first-gaps.json").toURI());

    Measurement read = Measurement.read(file);

    JsonNode saved = JsonMapper.shared().readTree(read.json());
    assertThat(saved.at("/runs/0").asObject().remove("firstGapMillis").path("count").asInt())
        .isZero();
    assertThat(saved).isEqualTo(JsonMapper.shared().readTree(file));
    assertThat(new Comparison(List.of(read)).html()).containsOnlyOnce("<td>-</td>");
  }

  @ParameterizedTest
  @ValueSource(strings = {"null", "", "[]", "{}", "3"})
  void otherJsonIsRefusedByName(String json) {
    assertRefused(json);
  }

  @ParameterizedTest
  @ValueSource(strings = {"label", "urls", "model", "load", "limits", "goodput", "runs"})
  void soIsANullInPlaceOfAValueOrInAList(String field) {
    ObjectNode json = JsonMapper.shared().readTree(BEFORE_ANY_RUN.json()).asObject();

    assertRefused(json.putNull(field).toString());
    json.putArray(field).addNull();
    assertRefused(json.toString());
  }

  private void assertRefused(String json) {
    assertThatIOException()
        .isThrownBy(() -> read(json))
        .withMessageEndingWith("a.json is not a result of `baton bench serve`");
  }

  private Measurement read(String json) throws IOException {
    return Measurement.read(Files.writeString(folder.resolve("a.json"), json));
  }
}
