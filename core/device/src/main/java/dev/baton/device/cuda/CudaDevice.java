package dev.baton.device.cuda;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gatherer;
import dev.baton.device.Gpu;
import dev.baton.device.HostBuffer;
import dev.baton.device.Multiplier;
import dev.baton.device.Pin;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.device.kernel.KernelGatherer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One NVIDIA GPU, on its primary context: the one that UCX and cuBLASLt use too. */
public final class CudaDevice implements Gpu {
  private static final int NAME_BYTES = 256;
  private static final int OLDEST_RELEASE = 12;

  /** Ampere brought bf16 matrix instructions and asynchronous copies. */
  private static final int OLDEST_CAPABILITY = 80;

  private final Driver driver;
  private final int device;
  private final long context;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Compiled at first use, and shared by all gatherers. */
  private @Nullable Program gather;

  private CudaDevice(Driver driver, int index) {
    this.driver = driver;
    this.device = Library.intResult(result -> driver.device.call(result, index));
    this.context = Library.longResult(result -> driver.retainContext.call(result, device));
  }

  /** 0 if there is no working driver; {@link #open} says why. */
  public static int count() {
    try {
      return new Driver().devices();
    } catch (DeviceException noDriver) {
      return 0;
    }
  }

  public static CudaDevice open(int index) {
    Driver driver = new Driver();
    if (driver.release() < OLDEST_RELEASE) {
      throw new DeviceException(
          "NVIDIA's driver runs CUDA %d at most; install one for CUDA %d or later"
              .formatted(driver.release(), OLDEST_RELEASE));
    }
    if (index < 0 || index >= driver.devices()) {
      throw new DeviceException(
          "this host has no CUDA device %d; it has %d".formatted(index, driver.devices()));
    }
    return new CudaDevice(driver, index);
  }

  @Override
  public DeviceKind kind() {
    return DeviceKind.CUDA;
  }

  @Override
  public String name() {
    return text(driver.deviceName);
  }

  @Override
  public Optional<String> busId() {
    return Optional.of(text(driver.busId).toLowerCase(Locale.ROOT));
  }

  @Override
  public long totalBytes() {
    return Library.longResult(total -> driver.totalMemory.call(total, device));
  }

  @Override
  public long freeBytes() {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment total = arena.allocate(JAVA_LONG);
      return Library.longResult(free -> current().memoryInfo.call(free, total));
    }
  }

  @Override
  public int processors() {
    return attribute(Driver.MULTIPROCESSOR_COUNT);
  }

  @Override
  public Buffer allocate(long bytes) {
    return CudaBuffer.allocate(this, bytes);
  }

  @Override
  public Buffer map(byte[] handle, long bytes) {
    return CudaBuffer.map(this, handle, bytes);
  }

  @Override
  public Pin pin(HostBuffer memory) {
    current().registerHost.call(memory.address(), memory.bytes(), 0);
    return () -> current().unregisterHost.call(memory.address());
  }

  @Override
  public synchronized Gatherer newGatherer() {
    if (gather == null) {
      gather = compile(KernelGatherer.source());
    }
    return new KernelGatherer(this, gather.kernel("gather"));
  }

  @Override
  public HostBuffer allocateStaging(long bytes) {
    return PinnedBuffer.allocate(this, bytes);
  }

  @Override
  public Stream newStream() {
    return new CudaStream(this);
  }

  @Override
  public Program compile(String source) {
    int capability = 10 * attribute(Driver.CAPABILITY_MAJOR) + attribute(Driver.CAPABILITY_MINOR);
    if (capability < OLDEST_CAPABILITY) {
      throw new DeviceException(
          name()
              + " is too old: compute capability 8.0 (Ampere) or later is needed; or run with --device cpu");
    }
    return new CudaProgram(this, new Nvrtc(driver.release()).compile(source, capability));
  }

  @Override
  public Multiplier newMultiplier() {
    return new CudaMultiplier(this, new CublasLt(driver.release()));
  }

  @Override
  public void makeCurrent() {
    if (closed.get()) {
      throw new DeviceException("the device is closed");
    }
    driver.setContext.call(context);
  }

  @Override
  public synchronized void close() {
    if (gather != null) {
      gather.close();
      gather = null;
    }
    if (!closed.getAndSet(true)) {
      driver.releaseContext.call(device);
    }
  }

  /** The driver, with this device current on the calling thread. */
  Driver current() {
    makeCurrent();
    return driver;
  }

  private String text(Library.Function query) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(NAME_BYTES);
      query.call(text, NAME_BYTES, device);
      return text.getString(0);
    }
  }

  private int attribute(int attribute) {
    return Library.intResult(result -> driver.attribute.call(result, attribute, device));
  }
}
