package dev.baton.model;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A row-major matrix; a vector has one row. One from a checkpoint stays in its file until it is
 * loaded for the CPU, or {@linkplain #read read} on its way to a GPU.
 */
public final class Tensor {
  /** The unit of reading, which has a checksum. */
  public static final long PIECE_BYTES = 4 << 20;

  private static final int CACHE_LINE_BYTES = 64;

  /** Provides the memory that tensors are loaded into. */
  @FunctionalInterface
  public interface Allocator {
    /** Aligned to a cache line, and freed with the arena. */
    MemorySegment allocate(long bytes, Arena arena);
  }

  private final DType type;
  private final int rows;
  private final int columns;
  private @Nullable TensorSource source;
  private @Nullable MemorySegment data;

  public Tensor(DType type, int rows, int columns, MemorySegment data) {
    this(type, rows, columns);
    this.data = data;
  }

  Tensor(DType type, int rows, int columns, TensorSource source) {
    this(type, rows, columns);
    this.source = source;
  }

  private Tensor(DType type, int rows, int columns) {
    this.type = type;
    this.rows = rows;
    this.columns = columns;
  }

  /** An f32 vector on the heap. */
  public static Tensor of(float[] values) {
    return new Tensor(DType.F32, 1, values.length, MemorySegment.ofArray(values));
  }

  /** Copies those that are still in their files into one allocation, on all cores. */
  static void load(Collection<Tensor> tensors, Allocator allocator, Arena arena) {
    List<Tensor> absent = tensors.stream().filter(tensor -> tensor.data == null).toList();
    if (absent.isEmpty()) {
      return;
    }
    MemorySegment rest =
        allocator.allocate(absent.stream().mapToLong(Tensor::paddedBytes).sum(), arena);
    Map<Tensor, MemorySegment> places = new LinkedHashMap<>();
    for (Tensor tensor : absent) {
      places.put(tensor, rest.asSlice(0, tensor.bytes()));
      rest = rest.asSlice(tensor.paddedBytes());
    }
    LoadProgress progress = new LoadProgress(absent.stream().mapToLong(Tensor::bytes).sum());
    Parallel.forEach(
        absent,
        tensor -> {
          tensor.read(0, requireNonNull(places.get(tensor)));
          progress.add(tensor.bytes());
        });
    places.forEach((tensor, place) -> tensor.data = place.asReadOnly());
  }

  public DType type() {
    return type;
  }

  public int rows() {
    return rows;
  }

  public int columns() {
    return columns;
  }

  public long bytes() {
    return (long) rows * columns * type.bytes();
  }

  /** Only once it is loaded. */
  public MemorySegment data() {
    return requireNonNull(data, "the tensor is not loaded");
  }

  /**
   * Fills the target with the bytes from {@code offset} on. Both ends of the range lie at multiples
   * of {@link #PIECE_BYTES}, or at the tensor's end.
   *
   * @throws ModelException if its file has changed
   */
  public void read(long offset, MemorySegment target) {
    if (data == null) {
      requireNonNull(source).read(offset, target);
    } else {
      MemorySegment.copy(data, offset, target, 0, target.byteSize());
    }
  }

  /** For a small tensor, such as a norm's weights. */
  public float[] toFloats() {
    MemorySegment elements = Arena.ofAuto().allocate(bytes());
    read(0, elements);
    float[] values = new float[Math.multiplyExact(rows, columns)];
    for (int i = 0; i < values.length; i++) {
      values[i] = type.get(elements, i);
    }
    return values;
  }

  /** Its values, if they are made up. */
  public Optional<RandomValues> random() {
    return source instanceof RandomValues values ? Optional.of(values) : Optional.empty();
  }

  @Override
  public String toString() {
    return "%s[%d, %d]".formatted(type, rows, columns);
  }

  StoredBytes stored() {
    return (StoredBytes) requireNonNull(source, "the tensor is from no file");
  }

  /** Of two stored tensors of one shape, by their checksums. */
  boolean hasValuesOf(Tensor other) {
    return type == other.type
        && stored().pieces().allMatch(at -> stored().checksum(at) == other.stored().checksum(at));
  }

  /** A tensor of any rank is a matrix whose rows are its last dimension. */
  static int rowsOf(String name, int... shape) {
    long rows = 1;
    for (int i = 0; i < shape.length - 1; i++) {
      rows *= shape[i];
      if (rows > Integer.MAX_VALUE) {
        throw new ModelException("config.json makes " + name + " too large");
      }
    }
    return (int) rows;
  }

  private long paddedBytes() {
    return Math.ceilDiv(bytes(), CACHE_LINE_BYTES) * CACHE_LINE_BYTES;
  }
}
