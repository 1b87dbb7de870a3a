package dev.baton.engine.gpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.Multiplier;
import dev.baton.device.Product;
import dev.baton.device.Stream;
import dev.baton.engine.Backends;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import java.lang.reflect.Proxy;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ProductsTest {
  private static final int MAX_ROWS = 10;

  /** It has one algorithm, whose last bit may depend on the number of rows. */
  private record Library(Multiplier real, boolean varies) implements Multiplier {
    @Override
    public void multiply(Stream stream, Product product, long input, long weights, long output) {
      real.multiply(stream, product, input, weights, output);
    }

    @Override
    public void accumulate(
        Stream stream, Product product, float scale, long input, long weights, long output) {
      float used = varies && product.rows() < MAX_ROWS ? Math.nextUp(scale) : scale;
      real.accumulate(stream, product, used, input, weights, output);
    }

    @Override
    public boolean specialize(Product product, Supplier<?> outcome) {
      return outcome.get().equals(outcome.get());
    }

    @Override
    public void close() {
      real.close();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aLibraryWhoseBitsDependOnTheBatchIsReported(boolean varies) {
    BackendSettings settings = new BackendSettings(16, 1, 0.9, MAX_ROWS, 1, 16, 1);
    try (Gpu real = GpuDouble.open(DeviceKind.ROCM, 1);
        Weights weights = ModelFolder.open(DoubledBackendTest.folder("llama3")).mapWeights();
        Backend backend = Backends.open(weights, with(real, varies), settings)) {
      assertThat(backend.kernelFallback()).isEqualTo(varies);
    }
  }

  private static Gpu with(Gpu real, boolean varies) {
    return (Gpu)
        Proxy.newProxyInstance(
            Gpu.class.getClassLoader(),
            new Class<?>[] {Gpu.class},
            (_, method, arguments) ->
                method.getName().equals("newMultiplier")
                    ? new Library(real.newMultiplier(), varies)
                    : method.invoke(real, arguments));
  }
}
