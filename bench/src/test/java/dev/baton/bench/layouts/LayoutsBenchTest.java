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
import dev.baton.bench.plan.Layout;
import dev.baton.bench.steps.NodeProfile;
import dev.baton.routing.placement.Disaggregation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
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
  void aRowTriesEverySplitInBothModesAndIsLabelledSimulated(@TempDir Path folder)
      throws IOException {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 2000, 10)), 0).draw(30, 0);
    Scenario scenario =
        new Scenario(
            profile("qwen3-30b-a3b").with(256, null, null),
            Scenario.AZURE,
            rate -> OfferedLoad.whole(load, rate),
            new Limits(200, 10));
    List<String> runs = new ArrayList<>();
    Path log = folder.resolve("runs.tsv");
    LayoutsBench bench = new LayoutsBench(3, 10, runs::add);

    LayoutsTable table = bench.run(List.of(scenario), RunLog.start(log));

    assertThat(String.join("\n", runs))
        .contains("1 prefill + 2 decode (auto)", "2 prefill + 1 decode (auto)")
        .contains("1 prefill + 2 decode (always)", "2 prefill + 1 decode (always)")
        .contains("3 replicas", "3 nodes, roles by the cluster");
    LayoutsTable.Row row = table.rows().getFirst();
    assertThat(table.text())
        .startsWith("Simulated")
        .contains(row.fixed().split().layout().brief(), Figures.brief(row.cluster().rate()));
    assertThat(table.svg()).contains("Simulated: qwen3-30b-a3b", "of these gap limits");

    List<String> lines = Files.readAllLines(log);
    Files.write(log, lines.subList(0, lines.size() - 1));
    String last = runs.getLast();
    runs.clear();
    assertThat(bench.run(List.of(scenario), RunLog.resume(log))).isEqualTo(table);
    assertThat(runs).as("runs after a stop before the last").containsExactly(last);
  }

  @Test
  void aRunOverOtherLinksIsNotTakenForThisOne(@TempDir Path folder) throws IOException {
    Load load = new Mix(List.of(new Mix.Kind(1, 0, 2000, 2)), 0).draw(2, 0);
    Scenario scenario =
        new Scenario(
            profile("llama-3.1-8b").with(256, null, null),
            Scenario.AZURE,
            rate -> OfferedLoad.whole(load, rate),
            new Limits(200, 10));
    Layout split = new Layout(1, 1, Disaggregation.ALWAYS, 4096);
    Path log = folder.resolve("runs.tsv");

    assertThat(RunLog.resume(log).passes("row", scenario.simulator(10, _ -> {})).test(split, 1.0))
        .isTrue();
    assertThat(RunLog.resume(log).passes("row", scenario.simulator(0.1, _ -> {})).test(split, 1.0))
        .isFalse();
  }

  private static NodeProfile profile(String shape) throws IOException {
    return NodeProfile.read(
        Path.of(System.getProperty("baton.root"), "bench/step-times", shape + "-h200.json"));
  }
}
