package dev.baton.model;

import static java.util.Objects.requireNonNull;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ReadableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import tools.jackson.databind.node.ObjectNode;

/**
 * A state dict as {@code torch.save} writes it: a zip of one pickle, and a file for each storage.
 * The authors of EAGLE publish their heads so.
 */
final class TorchFile {
  private static final String PICKLE = "data.pkl";
  private static final int MAX_PICKLE_BYTES = 1 << 20;
  private static final int MAX_AXES = 8;

  /** torch.save compresses nothing, but two tied tensors share one storage. */
  private static final int MAX_GROWTH = 2;

  private record Type(String name, int bytes) {}

  private static final Map<String, Type> TYPES =
      Map.of(
          "torch.BFloat16Storage", new Type("BF16", 2),
          "torch.HalfStorage", new Type("F16", 2),
          "torch.FloatStorage", new Type("F32", 4),
          "torch.LongStorage", new Type("I64", 8),
          "torch.IntStorage", new Type("I32", 4),
          "torch.BoolStorage", new Type("BOOL", 1));

  /** A tensor's bytes within one of the zip's files. */
  private record Stored(Type type, List<Long> shape, ZipEntry storage, long offset, long bytes) {}

  private TorchFile() {}

  /** Presents the tensors as a safetensors file's would lie. The file closes with the arena. */
  static Safetensors open(Path path, Arena arena) {
    FileStamp stamp = FileStamp.of(path);
    try {
      ZipFile zip = TensorFile.closeWith(arena, new ZipFile(path.toFile()));
      Map<String, Stored> tensors = list(zip);
      long bytes = tensors.values().stream().mapToLong(Stored::bytes).reduce(0, Math::addExact);
      if (bytes > MAX_GROWTH * Files.size(path)) {
        throw new IllegalArgumentException(
            "its tensors claim %d bytes, far more than it has".formatted(bytes));
      }
      NavigableMap<Long, Stored> byOffset = new TreeMap<>();
      ObjectNode header = JsonFile.JSON.createObjectNode();
      long at = 0;
      for (Map.Entry<String, Stored> named : tensors.entrySet()) {
        Stored tensor = named.getValue();
        byOffset.put(at, tensor);
        ObjectNode entry = header.putObject(named.getKey()).put("dtype", tensor.type.name);
        tensor.shape.forEach(entry.putArray("shape")::add);
        entry.putArray("data_offsets").add(at).add(at + tensor.bytes);
        at += tensor.bytes;
      }
      TensorFile data =
          new TensorFile(stamp, (offset, target) -> read(zip, byOffset, offset, target));
      return new Safetensors(header, data, bytes);
    } catch (IOException | RuntimeException e) {
      throw new ModelException(
          "%s is not a plain state dict from torch.save (%s); download it again, or save it as %s"
              .formatted(path, e, WeightFiles.WHOLE));
    }
  }

  private static Map<String, Stored> list(ZipFile zip) throws IOException {
    ZipEntry pickle =
        zip.stream()
            .filter(entry -> entry.getName().endsWith("/" + PICKLE))
            .findFirst()
            .orElseThrow();
    String storages = pickle.getName().replace("/" + PICKLE, "/data/");
    Map<String, Stored> tensors = new LinkedHashMap<>();
    ((Map<?, ?>) Pickle.read(zip.getInputStream(pickle).readNBytes(MAX_PICKLE_BYTES)))
        .forEach(
            (name, call) -> tensors.put((String) name, locate(zip, storages, (Pickle.Call) call)));
    return tensors;
  }

  /** The arguments are a storage as ("storage", type, key, ...), an offset, a shape and strides. */
  private static Stored locate(ZipFile zip, String storages, Pickle.Call call) {
    List<?> arguments = call.arguments();
    if (!call.function().equals("torch._utils._rebuild_tensor_v2")) {
      throw new IllegalArgumentException("it holds something other than a tensor");
    }
    List<?> storage = (List<?>) arguments.get(0);
    Type type = requireNonNull(TYPES.get((String) storage.get(1)), "an unknown element type");
    List<Long> shape = ((List<?>) arguments.get(2)).stream().map(Long.class::cast).toList();
    if (shape.size() > MAX_AXES) {
      throw new IllegalArgumentException("a tensor has %d axes".formatted(shape.size()));
    }
    List<?> strides = (List<?>) arguments.get(3);
    long elements = 1;
    for (int axis = shape.size() - 1; axis >= 0; axis--) {
      if (shape.get(axis) > 1 && !strides.get(axis).equals(elements)) {
        throw new IllegalArgumentException("a tensor is not contiguous");
      }
      elements = Math.multiplyExact(elements, shape.get(axis));
    }
    ZipEntry file =
        requireNonNull(zip.getEntry(storages + (String) storage.get(2)), "a storage is missing");
    long offset = (Long) arguments.get(1);
    Objects.checkFromIndexSize(offset, elements, file.getSize() / type.bytes);
    return new Stored(type, shape, file, offset * type.bytes, elements * type.bytes);
  }

  private static void read(
      ZipFile zip, NavigableMap<Long, Stored> byOffset, long offset, ByteBuffer target)
      throws IOException {
    Map.Entry<Long, Stored> tensor = requireNonNull(byOffset.floorEntry(offset));
    try (InputStream in = zip.getInputStream(tensor.getValue().storage)) {
      in.skipNBytes(tensor.getValue().offset + offset - tensor.getKey());
      ReadableByteChannel bytes = Channels.newChannel(in);
      while (target.hasRemaining()) {
        if (bytes.read(target) < 0) {
          throw new EOFException("a storage is cut short");
        }
      }
    }
  }
}
