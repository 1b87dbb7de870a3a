package dev.baton.transfer.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.DeviceKind;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.host.Rdma;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The choice of RDMA ports, on a made-up sysfs and /dev. */
class NetDevicesTest {
  /** Reserved for documentation, so no interface has it. Nothing is sent to it. */
  private static final InetAddress ADDRESS = InetAddress.ofLiteral("203.0.113.77");

  private static final String GPU = "0000:05:00.0";

  @TempDir private Path sysfs;
  @TempDir private Path dev;

  @Test
  void aGpuGetsTheActivePortsBehindItsOwnSwitch() throws IOException {
    gpu("pci0000:00/root/switch", 0);
    card("mlx5_0", "pci0000:00/other", 0, "4: ACTIVE");
    card("mlx5_1", "pci0000:00/root/switch", 0, "4: ACTIVE", "1: DOWN", "4: ACTIVE");
    card("mlx5_2", "pci0000:80/root", 1, "4: ACTIVE");

    assertThat(forGpu()).isEqualTo("mlx5_1:1,mlx5_1:3");
  }

  @Test
  void whenTheNearestCardIsDownAGpuGetsOneOnItsNumaNode() throws IOException {
    gpu("pci0000:00/root", 1);
    card("mlx5_0", "pci0000:00/root", 1, "1: DOWN");
    card("mlx5_1", "pci0000:40/root", 0, "4: ACTIVE");
    card("mlx5_2", "pci0000:80/root", 1, "4: ACTIVE");

    assertThat(forGpu()).isEqualTo("mlx5_2:1");
  }

  @Test
  void hostMemoryAndAGpuThatSysfsDoesNotShowGetEveryActivePort() throws IOException {
    card("mlx5_0", "pci0000:00/root", 0, "4: ACTIVE");
    card("mlx5_1", "pci0000:80/root", 1, "4: ACTIVE", "2: INIT");

    assertThat(UcxOptions.netDevices(new HostDevice(), ADDRESS, rdma()))
        .isEqualTo("mlx5_0:1,mlx5_1:1")
        .isEqualTo(forGpu());
  }

  @Test
  void aLoopbackAddressKeepsUcxOffTheCards() throws IOException {
    card("mlx5_0", "pci0000:00/root", 0, "4: ACTIVE");

    assertThat(UcxOptions.netDevices(new HostDevice(), InetAddress.getLoopbackAddress(), rdma()))
        .isEmpty();
  }

  @Test
  void aPodGetsTheNearestCardThatItCanOpen() throws IOException {
    gpu("pci0000:00/root", 0);
    card("mlx5_0", "pci0000:00/root", 0, "4: ACTIVE");
    card("mlx5_1", "pci0000:80/root", 1, "4: ACTIVE");

    Files.delete(dev.resolve("infiniband/uverbs-mlx5_0"));
    assertThat(forGpu()).isEqualTo("mlx5_1:1");
    assertThat(rdma().deniedPorts()).extracting(Rdma.Port::name).containsExactly("mlx5_0:1");

    Files.delete(dev.resolve("infiniband/uverbs-mlx5_1"));
    assertThat(forGpu()).isEmpty();
    assertThat(rdma().ports()).isEmpty();
  }

  @Test
  void eachStageOfAProcessGetsItsOwnCardAndLeavesItToNoChild() throws IOException {
    String other = "0000:85:00.0";
    gpu("pci0000:00/root", 0);
    Files.createSymbolicLink(
        sysfs.resolve("bus/pci/devices/" + other), function("pci0000:80/root", other, 1));
    card("mlx5_0", "pci0000:00/root", 0, "4: ACTIVE");
    card("mlx5_1", "pci0000:80/root", 1, "4: ACTIVE");

    assertThat(seenByUcx(GPU, Map.of())).isEqualTo("mlx5_0:1");
    assertThat(seenByUcx(other, Map.of())).isEqualTo("mlx5_1:1");
    assertThat(seenByUcx(other, Map.of("UCX_NET_DEVICES", "mlx5_0:1"))).isEqualTo("mlx5_0:1");
    assertThat(inC("UCX_NET_DEVICES"))
        .isEqualTo(System.getenv().getOrDefault("UCX_NET_DEVICES", "unset"));
  }

  @Test
  void cardsMayReachAmdGpusThroughDmaBuf() {
    UcxOptions.export(null);

    assertThat(inC("UCX_ROCM_COPY_DMABUF"))
        .isEqualTo(System.getenv().getOrDefault("UCX_ROCM_COPY_DMABUF", "try"));
  }

  @Test
  void cardsReachGpusOnceAPeerMemoryModuleIsLoaded() throws IOException {
    assertThat(rdma().reachesGpus()).isFalse();

    Files.createDirectories(sysfs.resolve("module/nvidia_peermem"));

    assertThat(rdma().reachesGpus()).isTrue();
  }

  private Rdma rdma() {
    return new Rdma(sysfs, dev);
  }

  private String forGpu() {
    return UcxOptions.netDevices(device(GPU), ADDRESS, rdma());
  }

  private String seenByUcx(String busId, Map<String, String> users) {
    return UcxOptions.with(
        UcxOptions.forContext(device(busId), ADDRESS, rdma(), users), () -> inC("UCX_NET_DEVICES"));
  }

  private static String inC(String variable) {
    Linker linker = Linker.nativeLinker();
    try (Arena arena = Arena.ofConfined()) {
      var value =
          (MemorySegment)
              linker
                  .downcallHandle(
                      linker.defaultLookup().findOrThrow("getenv"),
                      FunctionDescriptor.of(ValueLayout.ADDRESS, ValueLayout.ADDRESS))
                  .invokeExact(arena.allocateFrom(variable));
      return value.address() == 0 ? "unset" : value.reinterpret(Long.MAX_VALUE).getString(0);
    } catch (Throwable e) {
      throw new AssertionError(e);
    }
  }

  /** Only its kind and its bus id are asked for. */
  private static Device device(String busId) {
    return (Device)
        Proxy.newProxyInstance(
            Device.class.getClassLoader(),
            new Class<?>[] {Device.class},
            (_, method, _) ->
                method.getName().equals("kind") ? DeviceKind.CUDA : Optional.of(busId));
  }

  private void gpu(String bridges, int numaNode) throws IOException {
    Path links = Files.createDirectories(sysfs.resolve("bus/pci/devices"));
    Files.createSymbolicLink(links.resolve(GPU), function(bridges, GPU, numaNode));
  }

  private void card(String name, String bridges, int numaNode, String... ports) throws IOException {
    Path card = Files.createDirectories(sysfs.resolve("class/infiniband").resolve(name));
    Files.createSymbolicLink(card.resolve("device"), function(bridges, name, numaNode));
    Path verbs = Files.createDirectories(sysfs.resolve("class/infiniband_verbs/uverbs-" + name));
    Files.writeString(verbs.resolve("ibdev"), name + "\n");
    Files.createSymbolicLink(
        Files.createDirectories(dev.resolve("infiniband")).resolve(verbs.getFileName()),
        Path.of("/dev/null")); // a character device that anyone may open
    for (int i = 0; i < ports.length; i++) {
      Path port = Files.createDirectories(card.resolve("ports/" + (i + 1)));
      Files.writeString(port.resolve("state"), ports[i] + "\n");
    }
  }

  private Path function(String bridges, String name, int numaNode) throws IOException {
    Path place = Files.createDirectories(sysfs.resolve("devices").resolve(bridges).resolve(name));
    Files.writeString(place.resolve("numa_node"), numaNode + "\n");
    return place;
  }
}
