package dev.baton.engine;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.WRITE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.host.HostDevice;
import dev.baton.engine.gpu.GpuDouble;
import dev.baton.engine.stage.Placement;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.Generation;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Whatever happens to its files, a node computes with the weights of its digest or not at all. */
class ChangedWeightsTest {
  private static final String WHOLE = "model.safetensors";
  private static final int BLOCKS = 12;
  private static final Generation GENERATION = Jobs.generation(new int[] {3, 1, 4, 1, 5}, 12);

  enum Change {
    OVERWRITTEN,
    TRUNCATED,
    REPLACED,
    DELETED;

    void apply(Path file) throws IOException {
      byte[] other = Files.readAllBytes(file);
      for (int at = other.length / 2; at < other.length; at++) {
        other[at] ^= (byte) 0x80;
      }
      switch (this) {
        case OVERWRITTEN -> Files.write(file, other, WRITE);
        case TRUNCATED -> Files.write(file, new byte[0]);
        case REPLACED ->
            Files.move(Files.write(file.resolveSibling("new"), other), file, ATOMIC_MOVE);
        case DELETED -> Files.delete(file);
      }
    }
  }

  @TempDir Path scratch;

  @ParameterizedTest
  @CsvSource({
    "small, model.safetensors",
    "eagle3, pytorch_model.bin",
    "eagle3-speculators, model.safetensors"
  })
  void aRunningNodeKeepsItsAnswersGuessesAndDigests(String drafter, String file)
      throws IOException {
    Path model = copy("model");
    Path own = copy(drafter);
    try (Weights weights = ModelFolder.open(model).mapWeights();
        DraftingNode node = node(weights, own.toString(), new HostDevice());
        DraftingNode untouched = new DraftingNode(drafter, BLOCKS)) {
      Change.OVERWRITTEN.apply(model.resolve(WHOLE));
      Change.OVERWRITTEN.apply(own.resolve(file));
      assertThat(node.run(GENERATION)).isEqualTo(untouched.run(GENERATION));

      Change.TRUNCATED.apply(model.resolve(WHOLE));
      Change.TRUNCATED.apply(own.resolve(file));
      assertThat(node.run(GENERATION)).isEqualTo(untouched.run(GENERATION));
      assertThat(node.drafts).isNotEmpty().isEqualTo(untouched.drafts);
      assertThat(weights.digest()).isEqualTo(DraftingNode.WEIGHTS.digest());
    }
  }

  @ParameterizedTest
  @EnumSource
  void aFileThatChangesDuringTheLoadIsNamed(Change change) throws IOException {
    assertLoadIsRefused(change, new HostDevice());
  }

  @Test
  @Tag("slow")
  void aGpuHoldsTheWeightsOfItsDigestOrNone() throws IOException {
    try (Device gpu = GpuDouble.open(DeviceKind.ROCM, 0)) {
      assertLoadIsRefused(Change.OVERWRITTEN, gpu);

      Path model = copy("model");
      try (Weights weights = ModelFolder.open(model).mapWeights();
          DraftingNode _ = node(weights, "", gpu)) {
        Change.OVERWRITTEN.apply(model.resolve(WHOLE));
        assertThat(weights.digest()).isEqualTo(DraftingNode.WEIGHTS.digest());
        assertThatThrownBy(weights.model().head()::data).hasMessageContaining("not loaded");
      }
    }
  }

  private void assertLoadIsRefused(Change change, Device device) throws IOException {
    Path file = copy("model").resolve(WHOLE);
    try (Weights weights = ModelFolder.open(file.getParent()).mapWeights()) {
      change.apply(file);
      assertThatThrownBy(() -> node(weights, "", device).close())
          .isInstanceOf(ModelException.class)
          .hasMessageContaining(file + " changed");
    }
  }

  private static DraftingNode node(Weights weights, String drafter, Device device) {
    int layers = DraftingNode.MODEL.config().layers();
    return new DraftingNode(weights, drafter, BLOCKS, Placement.whole(device, layers), 4);
  }

  private Path copy(String name) throws IOException {
    Path copy = Files.createTempDirectory(scratch, name);
    try (Stream<Path> files = Files.list(DraftingNode.FOLDERS.resolve(name))) {
      for (Path file : files.toList()) {
        Files.setLastModifiedTime(
            Files.copy(file, copy.resolve(file.getFileName())), FileTime.fromMillis(0));
      }
    }
    return copy;
  }
}
