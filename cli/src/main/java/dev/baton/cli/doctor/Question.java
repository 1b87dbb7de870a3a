package dev.baton.cli.doctor;

import dev.baton.device.Buffer;
import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.transfer.Link;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import dev.baton.transfer.ucx.UcxTransports;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;

/** Work that calls native code, and so is done in a {@link Child}. An address is a literal. */
sealed interface Question {
  /** Long enough to time. Against a node, a probe is one of that node's blocks. */
  long PROBE_BYTES = 16 << 20;

  /** Probes have a buffer of their own, so this is only the least that a GPU can share. */
  long MEMORY_BYTES = 2 << 20;

  Object answer();

  /** The GPUs, of which there is at least one unless this fails with the reason. */
  record Gpus(@Nullable DeviceKind asked) implements Question {
    @Override
    public List<Report.Gpu> answer() {
      DeviceKind kind = asked == null || asked == DeviceKind.CPU ? likeliest() : asked;
      List<Report.Gpu> gpus = new ArrayList<>();
      for (int index = 0; index < Math.max(1, Devices.count(kind)); index++) {
        try (Device gpu = Devices.open(kind, index)) {
          gpus.add(
              new Report.Gpu(
                  kind.name().toLowerCase(Locale.ROOT),
                  gpu.name(),
                  gpu.totalBytes(),
                  gpu.busId().orElse("")));
        }
      }
      return gpus;
    }

    /** With no GPU that works, AMD's kernel driver tells whose reason is of use. */
    private static DeviceKind likeliest() {
      DeviceKind best = Devices.best();
      if (best != DeviceKind.CPU) {
        return best;
      }
      return Files.exists(Path.of("/dev/kfd")) ? DeviceKind.ROCM : DeviceKind.CUDA;
    }
  }

  record Ucx(DeviceKind kind) implements Question {
    @Override
    public UcxTransports answer() {
      try (Device device = Devices.open(kind, 0)) {
        return UcxTransports.load(device);
      }
    }
  }

  /** The card of memory that stays on offer for the life of the process. */
  record Offer(DeviceKind kind, String address, Provider provider) implements Question {
    @Override
    public String answer() {
      Buffer memory = Devices.open(kind, 0).allocate(MEMORY_BYTES);
      return Transfer.open(settings(address, provider), memory).card();
    }
  }

  /** Opens a link on one path, which reads a probe and checks its bytes. */
  record Read(DeviceKind kind, String address, Provider provider, TransferPath path, String card)
      implements Question {
    @Override
    public Trial answer() {
      try (Device device = Devices.open(kind, 0);
          Buffer memory = device.allocate(MEMORY_BYTES);
          Transfer transfer = Transfer.open(settings(address, provider).withPath(path), memory);
          Link link = transfer.connect(card).join()) {
        return Trial.passed(provider, link.report());
      } catch (CompletionException | TransferException e) {
        return Trial.failed(provider, path, TransferException.of(e));
      }
    }
  }

  private static TransferSettings settings(String address, Provider provider) {
    return TransferSettings.on(InetAddress.ofLiteral(address))
        .withProvider(provider)
        .withBlockBytes(PROBE_BYTES);
  }
}
