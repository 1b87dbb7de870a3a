package dev.baton.model;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;

/**
 * One open safetensors file: the header's length in 8 bytes, the JSON header, then the data.
 *
 * @param dataBytes the size of the data
 */
record Safetensors(JsonNode header, TensorFile data, long dataBytes) {
  /** The format's own limit. */
  private static final long MAX_HEADER_BYTES = 100_000_000;

  /** The file closes with the arena. */
  static Safetensors open(Path path, Arena arena) {
    FileStamp stamp = FileStamp.of(path);
    try {
      return parse(stamp, TensorFile.closeWith(arena, FileChannel.open(path)));
    } catch (NoSuchFileException e) {
      throw new ModelException("The weight file " + path + " is missing", e);
    } catch (IOException e) {
      throw new ModelException("Cannot read " + path + ": " + e, e);
    } catch (JacksonException e) {
      throw new ModelException(path + " has a damaged header; download it again", e);
    }
  }

  private static Safetensors parse(FileStamp stamp, FileChannel file) throws IOException {
    Path path = stamp.path();
    long size = file.size();
    long length =
        size < Long.BYTES
            ? 0
            : read(file, 0, ByteBuffer.allocate(Long.BYTES)).order(LITTLE_ENDIAN).getLong(0);
    if (length <= 0 || length > Math.min(MAX_HEADER_BYTES, size - Long.BYTES)) {
      throw new ModelException(
          "%s (%d bytes) is cut short or is not a safetensors file; download it again, with `git lfs pull` if it came from git"
              .formatted(path, size));
    }
    JsonNode header =
        JsonFile.JSON.readTree(read(file, Long.BYTES, ByteBuffer.allocate((int) length)).array());
    long start = Long.BYTES + length;
    long end = header.valueStream().mapToLong(entry -> offset(entry, 1)).max().orElse(0);
    if (end > size - start) {
      throw new ModelException(
          "%s is cut short by %d bytes; download it again".formatted(path, start + end - size));
    }
    TensorFile data = new TensorFile(stamp, (offset, target) -> read(file, start + offset, target));
    return new Safetensors(header, data, size - start);
  }

  private static ByteBuffer read(FileChannel file, long position, ByteBuffer target)
      throws IOException {
    while (target.hasRemaining()) {
      if (file.read(target, position + target.position()) < 0) {
        throw new EOFException("it is cut short");
      }
    }
    return target;
  }

  Path path() {
    return data.stamp().path();
  }

  List<String> tensorNames() {
    return header.propertyNames().stream().filter(name -> !name.equals("__metadata__")).toList();
  }

  /** As {@link TensorStore#split}. */
  List<Tensor> split(String name, int parts, int... shape) {
    String stored = dtype(name);
    DType type =
        Arrays.stream(DType.values())
            .filter(known -> known.name().equals(stored))
            .findAny()
            .orElseThrow(
                () -> error(name, "is stored as " + stored + "; Baton serves BF16, F16 and F32"));
    long start = start(name, type.bytes(), shape);
    int rows = Tensor.rowsOf(name, shape) / parts;
    int columns = shape[shape.length - 1];
    long bytes = (long) rows * columns * type.bytes();
    return IntStream.range(0, parts)
        .mapToObj(part -> new StoredBytes(data, start + part * bytes, bytes))
        .map(part -> new Tensor(type, rows, columns, part))
        .toList();
  }

  /** The named vector of whole numbers. */
  long[] integers(String name, int length) {
    return switch (dtype(name)) {
      case "I64" -> copy(name, Long.BYTES, length).toArray(ValueLayout.JAVA_LONG);
      case "I32" ->
          Arrays.stream(copy(name, Integer.BYTES, length).toArray(ValueLayout.JAVA_INT))
              .asLongStream()
              .toArray();
      default -> throw error(name, "is stored as " + dtype(name) + ", and not as I64 or I32");
    };
  }

  private MemorySegment copy(String name, int elementBytes, int length) {
    long start = start(name, elementBytes, length);
    MemorySegment copy = Arena.ofAuto().allocate((long) elementBytes * length, elementBytes);
    new StoredBytes(data, start, copy.byteSize()).read(0, copy);
    return copy;
  }

  private String dtype(String name) {
    if (!header.path(name).isObject()) {
      throw error(name, "is missing");
    }
    return header.path(name).path("dtype").asString("");
  }

  /** Where the tensor begins, which must have the given shape. */
  private long start(String name, int elementBytes, int... shape) {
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
    if (start < 0 || start > dataBytes || offset(entry, 1) != start + bytes) {
      throw error(name, "has offsets that do not fit its shape");
    }
    return start;
  }

  private static long offset(JsonNode entry, int which) {
    return entry.path("data_offsets").path(which).asLong(-1);
  }

  private ModelException error(String name, String problem) {
    return new ModelException(path() + ": tensor " + name + " " + problem);
  }
}
