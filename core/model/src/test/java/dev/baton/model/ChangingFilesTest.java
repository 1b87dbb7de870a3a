package dev.baton.model;

import static dev.baton.model.WeightFiles.WHOLE;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that change while a model loads. */
class ChangingFilesTest {
  private static final Tensor.Allocator MEMORY = (bytes, arena) -> arena.allocate(bytes, 64);

  @TempDir Path scratch;

  @Test
  void bytesThatDifferFromTheDigestsAreRefusedEvenIfTheFilesTimeIsTheSame() throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    try (Weights weights = model.open().mapWeights()) {
      weights.digest();
      FileTime modified = Files.getLastModifiedTime(model.file(WHOLE));
      byte[] bytes = Files.readAllBytes(model.file(WHOLE));
      bytes[bytes.length / 2] ^= 1;
      Files.setLastModifiedTime(Files.write(model.file(WHOLE), bytes), modified);

      assertThatThrownBy(() -> weights.loadInto(MEMORY))
          .isInstanceOf(ModelException.class)
          .hasMessageContaining(model.file(WHOLE) + " changed");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"config.json", "tokenizer.json", WHOLE})
  void aFileThatChangesBetweenTwoReadsIsNamed(String name) throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    Files.writeString(model.file("trainer_state.json"), "{}");
    FolderStamp stamp = FolderStamp.of(model.path());
    Files.delete(model.file("trainer_state.json"));
    stamp.requireUnchanged();

    Files.setLastModifiedTime(model.file(name), FileTime.fromMillis(0));
    assertThatThrownBy(stamp::requireUnchanged).hasMessageContaining(name + " changed");
  }

  @Test
  void aTensorOfSeveralPiecesIsReadWholeOrFromAnyPiece() throws IOException {
    byte[] bytes = new byte[(int) (2 * Tensor.PIECE_BYTES + 6)];
    new Random(1).nextBytes(bytes);
    var header = JsonFile.JSON.createObjectNode().put("dtype", "BF16");
    header.putArray("shape").add(bytes.length / 2);
    StoredTensors stored = new StoredTensors();
    stored.byName.put("long", new StoredTensors.Entry(header, bytes));
    stored.save(scratch.resolve(WHOLE));

    try (Arena arena = Arena.ofShared()) {
      Tensor tensor =
          Safetensors.open(scratch.resolve(WHOLE), arena)
              .split("long", 1, bytes.length / 2)
              .getFirst();
      MemorySegment copy = arena.allocate(bytes.length);
      tensor.read(Tensor.PIECE_BYTES, copy.asSlice(Tensor.PIECE_BYTES));
      tensor.read(0, copy.asSlice(0, Tensor.PIECE_BYTES));
      assertThat(copy.toArray(JAVA_BYTE)).isEqualTo(bytes);
    }
  }
}
