package dev.baton.device.gpu;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Buffer;
import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import dev.baton.device.Gatherer;
import dev.baton.device.Gpu;
import dev.baton.device.Graph;
import dev.baton.device.HostBuffer;
import dev.baton.device.Multiplier;
import dev.baton.device.Pin;
import dev.baton.device.Program;
import dev.baton.device.Stream;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Toolkit;
import dev.baton.device.compiler.Compiler;
import dev.baton.device.kernel.KernelGatherer;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One GPU. What it hands out reaches the driver through {@link #current}. */
public final class GpuDevice implements Gpu {
  private static final int NAME_BYTES = 256;

  private final Driver driver;
  private final int device;
  private final long context;
  private final AtomicBoolean closed = new AtomicBoolean();

  /** Compiled at first use, and shared by all gatherers. */
  private @Nullable Program gather;

  private GpuDevice(Driver driver, int index) {
    this.driver = driver;
    this.device = Library.intResult(result -> driver.device.call(result, index));
    this.context = driver.retain(device);
  }

  /** 0 if there is no working driver; {@link #open} says why. */
  public static int count(Toolkit toolkit) {
    try {
      return Driver.of(toolkit).devices();
    } catch (DeviceException noDriver) {
      return 0;
    }
  }

  public static GpuDevice open(Toolkit toolkit, int index) {
    Driver driver = Driver.of(toolkit);
    int count = driver.devices();
    if (index < 0 || index >= count) {
      throw new DeviceException(
          "this host has no %s device %d; it has %d".formatted(toolkit.name(), index, count));
    }
    return new GpuDevice(driver, index);
  }

  @Override
  public DeviceKind kind() {
    return driver.toolkit.kind();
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
    return driver.processors(device);
  }

  @Override
  public boolean takesTunedKernels() {
    String wanted = driver.toolkit.variable("BATON_KERNELS").orElse("tuned");
    return switch (wanted.strip().toLowerCase(Locale.ROOT)) {
      case "tuned" -> kind() == DeviceKind.CUDA;
      case "portable" -> false;
      default ->
          throw new DeviceException("BATON_KERNELS must be tuned or portable, not " + wanted);
    };
  }

  @Override
  public boolean isHopper() {
    return driver.architecture(device).equals(Cuda.HOPPER);
  }

  @Override
  public void enablePeerAccess(Gpu peer) {
    GpuDevice other = (GpuDevice) peer;
    if (other.device == device) {
      return;
    }
    if (Library.intResult(can -> driver.canAccessPeer.call(can, device, other.device)) == 0) {
      throw new DeviceException(
          "GPU %d has no peer access to GPU %d".formatted(device, other.device));
    }
    current().enablePeerAccess(other.context);
  }

  @Override
  public Buffer allocate(long bytes) {
    return GpuBuffer.allocate(this, bytes);
  }

  @Override
  public Buffer map(byte[] handle, long bytes) {
    return GpuBuffer.map(this, handle, bytes);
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
    return new GpuStream(this);
  }

  @Override
  public Program compile(String source) {
    String architecture = driver.architecture(device);
    return new GpuProgram(
        this, new Compiler(driver.toolkit, driver.release()).compile(source, architecture));
  }

  @Override
  public Multiplier newMultiplier() {
    return driver.newMultiplier(this);
  }

  @Override
  public Graph capture(Stream stream, Runnable work) {
    return GpuGraph.capture(this, stream, work);
  }

  @Override
  public void makeCurrent() {
    if (closed.get()) {
      throw new DeviceException("the device is closed");
    }
    driver.select(context);
  }

  @Override
  public synchronized void close() {
    if (gather != null) {
      gather.close();
      gather = null;
    }
    if (!closed.getAndSet(true)) {
      driver.letGo(device);
    }
  }

  /** The driver, with this device current on the calling thread. */
  Driver current() {
    makeCurrent();
    return driver;
  }

  /** Refuses another GPU's stream, which would be used while the wrong one is current. */
  long handleOf(Stream stream) {
    if (stream instanceof GpuStream own && own.device().device == device) {
      return own.handle();
    }
    throw new IllegalArgumentException("the stream is not of GPU " + device);
  }

  private String text(Library.Function query) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment text = arena.allocate(NAME_BYTES);
      query.call(text, NAME_BYTES, device);
      return text.getString(0);
    }
  }
}
