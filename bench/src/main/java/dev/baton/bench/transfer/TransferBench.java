package dev.baton.bench.transfer;

import dev.baton.bench.Report;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.protocol.Wire;
import dev.baton.transfer.TransferPath;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a second process's memory on each path and by each baseline, and verifies the bytes. */
public final class TransferBench {
  private final Map<Contender, List<Trial>> trials = new EnumMap<>(Contender.class);

  private TransferBench() {}

  /**
   * Measures those whose names {@code only} finds, and tells {@code progress} as each begins. A
   * small read's cost differs from one process to the next, so each round starts new ones.
   */
  public static Report run(DeviceKind kind, Pattern only, int rounds, Consumer<String> progress)
      throws InterruptedException {
    if (rounds < 1) {
      throw new IllegalArgumentException("--rounds must be at least 1");
    }
    List<Contender> contenders = chosen(kind, only);
    String title;
    try (Device device = Devices.open(kind, 0)) {
      title = "Transfer: 256 MiB in shuffled pieces from a second process, on " + device.name();
    }
    TransferBench bench = new TransferBench();
    for (int round = 0; round < rounds; round++) {
      for (Contender contender : contenders) {
        progress.accept(contender.title);
        bench
            .trials
            .computeIfAbsent(contender, _ -> new ArrayList<>())
            .add(measure(contender, kind));
      }
    }
    return new Report(
        title,
        bench.trials.keySet().stream()
            .flatMap(contender -> bench.rows(contender).stream())
            .toList());
  }

  /** One path's rate, as the median of its four sizes of piece. */
  public static Report.Row rate(DeviceKind kind, TransferPath path) throws InterruptedException {
    Trial trial = measure(Contender.valueOf(path.name()), kind);
    if (trial.results().isEmpty()) {
      throw new IllegalStateException("the path " + path + " does not work: " + trial.carrier());
    }
    return Report.Row.median(
        "bench transfer",
        trial.results().stream().mapToDouble(Trial.Result::gbPerSecond).toArray(),
        "GB/s");
  }

  private static List<Contender> chosen(DeviceKind kind, Pattern only) {
    List<Contender> all =
        Stream.of(Contender.values()).filter(each -> each.appliesTo(kind)).toList();
    List<Contender> chosen =
        all.stream()
            .filter(each -> only.matcher(each.title).find())
            .filter(each -> !each.opensUcxPort() || !only.pattern().isEmpty())
            .toList();
    if (chosen.isEmpty()) {
      throw new IllegalArgumentException(
          "--only matches none of: "
              + String.join("; ", all.stream().map(each -> each.title).toList()));
    }
    return chosen;
  }

  private static Trial measure(Contender contender, DeviceKind kind) throws InterruptedException {
    try (SideProcess owner = new SideProcess(contender, kind, "owner");
        SideProcess reader = new SideProcess(contender, kind, "reader")) {
      reader.tell(owner.answer());
      return Wire.JSON.readValue(reader.answer(), Trial.class);
    } catch (IOException e) {
      return new Trial(String.valueOf(e.getMessage()), List.of());
    }
  }

  private List<Report.Row> rows(Contender contender) {
    Trial trial = trialOf(contender);
    if (trial.results().isEmpty()) {
      return List.of(
          new Report.Row(contender.title, 0, "GB/s", "not measured: " + trial.carrier()));
    }
    List<Report.Row> rows = new ArrayList<>();
    Workload[] workloads = Workload.values();
    for (int i = 0; i < workloads.length; i++) {
      Trial.Result result = trial.results().get(i);
      StringBuilder note =
          new StringBuilder(
              String.format(Locale.ROOT, "prepared in %.3f ms", result.prepareMillis()));
      if (contender == Contender.MAPPED || contender == Contender.DIRECT) {
        note.append(
            String.format(
                Locale.ROOT,
                "; %.2f x one local copy (%.1f)",
                result.gbPerSecond() / result.copyGbPerSecond(),
                result.copyGbPerSecond()));
      }
      for (Contender baseline : contender.baselines()) {
        List<Trial.Result> theirs = trialOf(baseline).results();
        if (!theirs.isEmpty()) {
          note.append(
              String.format(
                  Locale.ROOT,
                  "; %.2f x %s",
                  result.gbPerSecond() / theirs.get(i).gbPerSecond(),
                  baseline.title));
        }
      }
      note.append(i == 0 ? "; by " + trial.carrier() : "");
      rows.add(
          new Report.Row(
              contender.title + ", " + workloads[i].title,
              result.gbPerSecond(),
              "GB/s",
              note.toString()));
    }
    return rows;
  }

  private Trial trialOf(Contender contender) {
    return Trial.median(trials.getOrDefault(contender, List.of(new Trial("", List.of()))));
  }
}
