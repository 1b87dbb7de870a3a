package dev.baton.bench.layouts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.baton.bench.Figures;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Load;
import dev.baton.bench.load.Mix;
import dev.baton.bench.load.OfferedLoad;
import dev.baton.bench.load.Request;
import dev.baton.bench.plan.CardTime;
import dev.baton.bench.steps.NodeProfile;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class LayoutsBenchTest {
  @ParameterizedTest
  @ValueSource(strings = {"llama-3.1-8b", "qwen3-30b-a3b"})
  void bothPhasesOfTheSwingAskForEqualCardTime(String shape) throws IOException {
    NodeProfile node = profile(shape);

    List<Request> counted = new SwingingLoad(node, 10).at(5).counted();

    long prompts = counted.stream().filter(one -> one.inputTokens() > one.outputTokens()).count();
    assertThat(counted).hasSizeBetween(2995, 3005).map(Request::at).isSorted();
    assertThat(prompts * CardTime.of(node, 4000, 100, 10).seconds())
        .isCloseTo(
            (counted.size() - prompts) * CardTime.of(node, 200, 1000, 10).seconds(),
            withinPercentage(1));
  }

  @Test
  @Tag("slow")
  void aRowTriesEverySplitInBothModesAndIsLabelledSimulated() throws IOException {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 2000, 10)), 0).draw(30, 0);
    Scenario scenario =
        new Scenario(
            profile("qwen3-30b-a3b").with(256, null, null),
            Scenario.AZURE,
            rate -> OfferedLoad.whole(load, rate),
            new Limits(200, 10));
    List<String> runs = new ArrayList<>();

    LayoutsTable table = new LayoutsBench(3, 10, runs::add).run(List.of(scenario));

    assertThat(String.join("\n", runs))
        .contains("1 prefill + 2 decode (auto)", "2 prefill + 1 decode (auto)")
        .contains("1 prefill + 2 decode (always)", "2 prefill + 1 decode (always)")
        .contains("3 replicas", "3 nodes, roles by the cluster");
    LayoutsTable.Row row = table.rows().getFirst();
    assertThat(table.text())
        .startsWith("Simulated")
        .contains(row.fixed().split().layout().brief(), Figures.brief(row.cluster().rate()));
    assertThat(table.svg()).contains("Simulated: qwen3-30b-a3b", "of these gap limits");
  }

  private static NodeProfile profile(String shape) throws IOException {
    return NodeProfile.read(
        Path.of(System.getProperty("baton.root"), "bench/step-times", shape + "-h200.json"));
  }
}
