package dev.baton.engine.gpu;

import dev.baton.device.Device;
import dev.baton.device.Gpu;
import dev.baton.device.Precision;
import dev.baton.device.Stream;
import dev.baton.engine.gpu.Slab.Span;
import dev.baton.model.DType;
import dev.baton.model.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Gives tensors their places in a slab, and copies them there once it is allocated. */
public final class Uploads {
  private final Slab slab;
  private final List<Upload> uploads = new ArrayList<>();

  public Uploads(Slab slab) {
    this.slab = slab;
  }

  /** Places tensors one after another, with no gap. */
  public Span place(Precision precision, List<Tensor> tensors) {
    Span span =
        slab.reserve(tensors.stream().mapToLong(Upload::elementsOf).sum() * precision.bytes());
    long offset = span.offset();
    for (Tensor tensor : tensors) {
      uploads.add(Upload.of(tensor, typeOf(precision), new Span(slab, offset)));
      offset += uploads.getLast().bytes();
    }
    return span;
  }

  /** Returns once all of them are on the device. */
  public void run(Device device, Stream stream) {
    List<Upload> copied = uploads;
    if (device instanceof Gpu gpu) {
      uploads.stream()
          .filter(RandomWeights::canDraw)
          .collect(Collectors.groupingBy(Upload::type))
          .forEach((type, drawn) -> RandomWeights.draw(drawn, type, gpu, stream));
      copied = uploads.stream().filter(upload -> !RandomWeights.canDraw(upload)).toList();
    }
    UploadPipeline.run(copied, device, stream);
  }

  private static DType typeOf(Precision precision) {
    return switch (precision) {
      case F32 -> DType.F32;
      case F16 -> DType.F16;
      case BF16 -> DType.BF16;
    };
  }
}
