package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Product;
import dev.baton.device.Stream;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.stage.Layers;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The products of a warm-up, which are noted and not computed. */
class RehearsalTest {
  private static final ModelFolder MODEL = ModelFolder.open(DoubledBackendTest.folder("llama3"));

  private final List<Product> products = new ArrayList<>();

  @ParameterizedTest
  @CsvSource({
    "1, 3, 5, 3, 3", // no pass draws more tokens than it has
    "1, 16384, 2, 8192, 256", // scoring a prompt takes more rows than drawing
    "2, 4096, 2, 512, 256" // stages take micro-batches
  })
  void itGoesAsFarAsPassesDoButNoFurtherThanIsWorthItsTime(
      int stages, int batchTokens, int sequences, int layerRows, int headRows) {
    BackendSettings settings = new BackendSettings(16, 1, 0.9, batchTokens, sequences, 16, 1);
    try (Gpu gpu = noting(GpuDouble.open(DeviceKind.ROCM, 1));
        Weights weights = MODEL.mapWeights();
        GpuBackend backend = new GpuBackend(weights.model(), place(gpu, stages), settings)) {
      backend.warmUp();
    }

    assertThat(mostRows(false)).isEqualTo(layerRows);
    assertThat(mostRows(true)).isEqualTo(headRows);
  }

  private int mostRows(boolean ofHead) {
    return products.stream()
        .filter(product -> (product.outputs() == MODEL.config().vocabSize()) == ofHead)
        .mapToInt(Product::rows)
        .max()
        .orElseThrow();
  }

  private static List<Placement> place(Gpu gpu, int stages) {
    int layers = MODEL.config().layers();
    return IntStream.range(0, stages)
        .mapToObj(i -> new Layers(i * layers / stages, (i + 1) * layers / stages, layers))
        .map(own -> new Placement(gpu, own))
        .toList();
  }

  private Gpu noting(Gpu real) {
    return (Gpu)
        Proxy.newProxyInstance(
            Gpu.class.getClassLoader(),
            new Class<?>[] {Gpu.class},
            (_, method, arguments) ->
                method.getName().equals("newMultiplier")
                    ? new Noting()
                    : method.invoke(real, arguments));
  }

  private final class Noting implements Multiplier {
    @Override
    public void multiply(Stream stream, Product product, long input, long weights, long output) {
      products.add(product);
    }

    @Override
    public void accumulate(
        Stream stream, Product product, float scale, long input, long weights, long output) {
      products.add(product);
    }

    @Override
    public void close() {}
  }
}
