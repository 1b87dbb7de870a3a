package dev.baton.cli.doctor;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.host.Place;
import dev.baton.transfer.host.Rdma;
import dev.baton.transfer.ucx.UcxTransports;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One examination. This process calls no native library, so whatever they do, it reports. */
record Doctor(Supplier<Child> children, String address, @Nullable Node peer) {
  /** With no kind of device {@code asked} for, it takes a GPU if both sides have one. */
  Report examine(@Nullable DeviceKind asked) throws IOException, InterruptedException {
    Report.Gpus gpus;
    DeviceKind kind;
    Report.Ucx ucx;
    try (Child surveyor = children.get()) {
      gpus = gpus(surveyor, asked);
      boolean onGpu = !gpus.devices().isEmpty() && (peer == null || !peer.isOnCpu());
      kind =
          asked != null
              ? asked
              : onGpu
                  ? DeviceKind.valueOf(gpus.devices().getFirst().kind().toUpperCase(Locale.ROOT))
                  : DeviceKind.CPU;
      ucx = ucx(surveyor, gpus.devices().isEmpty() ? DeviceKind.CPU : kind);
    }

    Trials trials = new Trials(children, kind, address);
    List<Trial> transfers =
        new ArrayList<>(
            peer == null
                ? trials.here(Provider.UCX, Provider.SOCKET)
                : trials.against(peer.card(), Provider.UCX, Provider.SOCKET));
    Report.Nixl nixl = nixl(trials, transfers);

    Rdma rdma = Rdma.ofThisHost();
    Report.Host host =
        new Report.Host(
            ucx,
            nixl,
            gpus,
            new Report.Rdma(names(rdma.ports()), names(rdma.deniedPorts()), rdma.reachesGpus()),
            MemoryLimits.ofThisProcess(),
            Place.here().ucxOptions());
    return new Report(
        transfers.stream().anyMatch(Trial::works),
        kind.name().toLowerCase(Locale.ROOT),
        address,
        peer == null ? null : peer.description(),
        host,
        transfers,
        Cures.of(host, transfers));
  }

  private static List<String> names(List<Rdma.Port> ports) {
    return ports.stream().map(Rdma.Port::name).toList();
  }

  private static Report.Gpus gpus(Child surveyor, @Nullable DeviceKind asked)
      throws InterruptedException {
    try {
      return new Report.Gpus(
          List.of(surveyor.ask(new Question.Gpus(asked), Report.Gpu[].class)), null);
    } catch (Child.Failure e) {
      return new Report.Gpus(List.of(), e.getMessage());
    }
  }

  private static Report.Ucx ucx(Child surveyor, DeviceKind kind) throws InterruptedException {
    try {
      UcxTransports ucx = surveyor.ask(new Question.Ucx(kind), UcxTransports.class);
      return new Report.Ucx(ucx.version(), ucx.folder(), ucx.transports(), null);
    } catch (Child.Failure e) {
      return new Report.Ucx(null, null, List.of(), e.getMessage());
    }
  }

  /** Adds NIXL's transfers only if it loads: two of its paths would work without it. */
  private Report.Nixl nixl(Trials trials, List<Trial> transfers) throws InterruptedException {
    String library = System.getenv("BATON_NIXL_LIB");
    List<Trial> local = trials.here(Provider.NIXL);
    for (Trial trial : local) {
      if (trial.path() == TransferPath.DIRECT
          && trial.failedWith(Fault.NO_LIBRARY, Fault.PATH_FAILED)) {
        return new Report.Nixl(library, trial.rejections().getLast().reason());
      }
    }
    transfers.addAll(peer == null ? local : trials.against(peer.card(), Provider.NIXL));
    return new Report.Nixl(library, null);
  }
}
