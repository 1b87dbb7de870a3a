package dev.baton.cli.doctor;

import static java.util.stream.Collectors.joining;

import dev.baton.transfer.host.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;

/** A report, for a person. */
final class Tables {
  private Tables() {}

  static String of(Report report) {
    List<String> parts = new ArrayList<>(List.of(host(report.host())));
    if (!report.host().ucx().transports().isEmpty()) {
      parts.add(transports(report.host().ucx().transports()));
    }
    parts.add(transfers(report));
    if (!report.cures().isEmpty()) {
      parts.add(report.cures().stream().map(Tables::cure).collect(joining("", "Cures\n", "")));
    }
    long working = report.transfers().stream().filter(Trial::works).count();
    parts.add("%s of %s transfers work.\n".formatted(working, report.transfers().size()));
    return String.join("\n", parts);
  }

  private static String host(Report.Host host) {
    List<List<String>> rows = new ArrayList<>();
    Report.Ucx ucx = host.ucx();
    rows.add(
        List.of(
            "UCX", ucx.problem() != null ? "not usable" : ucx.version() + " in " + ucx.folder()));
    String nixl = host.nixl().library() == null ? "" : " (" + host.nixl().library() + ")";
    rows.add(List.of("NIXL", (host.nixl().problem() != null ? "not usable" : "loads") + nixl));
    List<Report.Gpu> gpus = host.gpus().devices();
    if (gpus.isEmpty()) {
      rows.add(List.of("GPU", "none usable"));
    }
    for (int index = 0; index < gpus.size(); index++) {
      Report.Gpu gpu = gpus.get(index);
      rows.add(
          List.of("GPU " + index, String.join(", ", gpu.name(), size(gpu.bytes()), gpu.busId())));
    }
    rows.add(List.of("RDMA ports", listed(host.rdma().ports())));
    rows.add(List.of("GPUDirect", host.rdma().gpuDirect() ? "module loaded" : "no module"));
    MemoryLimits memory = host.memory();
    rows.add(
        List.of("/dev/shm", size(memory.shmFreeBytes()) + " free of " + size(memory.shmBytes())));
    Long locked = memory.lockedBytes();
    rows.add(List.of("locked memory", locked == null ? "unlimited" : size(locked)));
    List<String> variables = host.ucxVariables().entrySet().stream().map(String::valueOf).toList();
    rows.add(List.of("UCX_ variables", listed(variables)));
    return table("This host", rows);
  }

  private static String transports(List<Transport> transports) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("transport", "device", "peer error handling", "zero-copy get"));
    for (Transport transport : transports) {
      Transport.Capabilities can = transport.capabilities();
      rows.add(
          List.of(
              transport.name(),
              transport.device(),
              can == null ? "not opened" : can.peerErrorHandling() ? "yes" : "no",
              can == null ? "" : can.zeroCopyGet() ? "yes" : "no"));
    }
    return table("UCX's transports", rows);
  }

  private static String transfers(Report report) {
    List<List<String>> rows = new ArrayList<>();
    rows.add(List.of("provider", "path", "result", "transport", "GB/s", "sockets"));
    for (Trial trial : report.transfers()) {
      rows.add(
          List.of(
              trial.provider().toString(),
              trial.path().toString(),
              trial.works() ? "verified" : "fails: " + trial.rejections().getLast().fault(),
              Objects.requireNonNullElse(trial.transport(), ""),
              trial.works() ? String.format(Locale.ROOT, "%.2f", trial.gbPerSecond()) : "",
              !trial.works() ? "" : trial.encrypted() ? "TLS" : "in clear"));
    }
    Report.Peer peer = report.peer();
    String source =
        peer == null ? "a second process" : "the %s node at %s".formatted(peer.role(), peer.url());
    return table(
        "Reads from %s, into %s memory at %s".formatted(source, report.device(), report.address()),
        rows);
  }

  private static String cure(Report.Cure cure) {
    return "  " + String.join(", ", cure.subjects()) + "\n" + cure.text().indent(4);
  }

  private static String table(String title, List<List<String>> rows) {
    String format =
        IntStream.range(0, rows.getFirst().size())
            .map(column -> rows.stream().mapToInt(row -> row.get(column).length()).max().orElse(1))
            .mapToObj(width -> "  %-" + width + "s")
            .collect(joining());
    return rows.stream()
        .map(row -> format.formatted(row.toArray()).stripTrailing())
        .collect(joining("\n", title + "\n", "\n"));
  }

  private static String listed(List<String> items) {
    return items.isEmpty() ? "none" : String.join(" ", items);
  }

  private static String size(long bytes) {
    int power = Math.clamp((63 - Long.numberOfLeadingZeros(bytes)) / 10, 1, 3);
    return String.format(
        Locale.ROOT, "%.1f %ciB", bytes / Math.pow(1024, power), "KMG".charAt(power - 1));
  }
}
