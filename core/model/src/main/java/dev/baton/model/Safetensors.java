package dev.baton.model;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/** One mapped safetensors file: the header's length in 8 bytes, the JSON header, then the data. */
record Safetensors(Path path, JsonNode header, MemorySegment data) {
  /** The format's own limit. */
  private static final long MAX_HEADER_BYTES = 100_000_000;

  static Safetensors map(Path path, Arena arena) {
    try (FileChannel channel = FileChannel.open(path)) {
      return parse(path, channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena));
    } catch (NoSuchFileException e) {
      throw new ModelException("The weight file " + path + " is missing", e);
    } catch (IOException e) {
      throw new ModelException("Cannot map " + path + ": " + e, e);
    } catch (JacksonException e) {
      throw new ModelException(path + " has a damaged header; download it again", e);
    }
  }

  private static Safetensors parse(Path path, MemorySegment file) {
    long length = file.byteSize() < Long.BYTES ? 0 : file.get(ValueLayout.JAVA_LONG_UNALIGNED, 0);
    if (length <= 0 || length > Math.min(MAX_HEADER_BYTES, file.byteSize() - Long.BYTES)) {
      throw new ModelException(
          "%s (%d bytes) is cut short or is not a safetensors file; download it again, with `git lfs pull` if it came from git"
              .formatted(path, file.byteSize()));
    }
    JsonNode header =
        JsonFile.JSON.readTree(file.asSlice(Long.BYTES, length).toArray(ValueLayout.JAVA_BYTE));
    MemorySegment data = file.asSlice(Long.BYTES + length);
    long end = header.valueStream().mapToLong(entry -> offset(entry, 1)).max().orElse(0);
    if (end > data.byteSize()) {
      throw new ModelException(
          "%s is cut short by %d bytes; download it again".formatted(path, end - data.byteSize()));
    }
    return new Safetensors(path, header, data);
  }

  /** The named vector or matrix, which must have the given shape. */
  Tensor tensor(String name, int... shape) {
    String stored = dtype(name);
    DType type =
        Arrays.stream(DType.values())
            .filter(known -> known.name().equals(stored))
            .findAny()
            .orElseThrow(
                () -> error(name, "is stored as " + stored + "; Baton serves BF16, F16 and F32"));
    int rows = shape.length == 1 ? 1 : shape[0];
    return new Tensor(type, rows, shape[shape.length - 1], bytes(name, type.bytes(), shape));
  }

  /** The named vector of whole numbers. */
  long[] integers(String name, int length) {
    return switch (dtype(name)) {
      case "I64" -> bytes(name, Long.BYTES, length).toArray(ValueLayout.JAVA_LONG_UNALIGNED);
      case "I32" ->
          Arrays.stream(bytes(name, Integer.BYTES, length).toArray(ValueLayout.JAVA_INT_UNALIGNED))
              .asLongStream()
              .toArray();
      default -> throw error(name, "is stored as " + dtype(name) + ", and not as I64 or I32");
    };
  }

  private String dtype(String name) {
    if (!header.path(name).isObject()) {
      throw error(name, "is missing");
    }
    return header.path(name).path("dtype").asString("");
  }

  private MemorySegment bytes(String name, int elementBytes, int... shape) {
    JsonNode entry = header.path(name);
    int[] found = entry.path("shape").valueStream().mapToInt(size -> size.asInt(-1)).toArray();
    if (!Arrays.equals(found, shape)) {
      throw error(
          name,
          "has shape "
              + Arrays.toString(found)
              + ", but config.json implies "
              + Arrays.toString(shape));
    }

    long start = offset(entry, 0);
    long bytes = Arrays.stream(shape).asLongStream().reduce(elementBytes, Math::multiplyExact);
    if (start < 0 || start > data.byteSize() || offset(entry, 1) != start + bytes) {
      throw error(name, "has offsets that do not fit its shape");
    }
    return data.asSlice(start, bytes);
  }

  private static long offset(JsonNode entry, int which) {
    return entry.path("data_offsets").path(which).asLong(-1);
  }

  private ModelException error(String name, String problem) {
    return new ModelException(path + ": tensor " + name + " " + problem);
  }
}
