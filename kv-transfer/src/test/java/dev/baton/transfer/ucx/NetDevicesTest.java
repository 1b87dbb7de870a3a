package dev.baton.transfer.ucx;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.device.Device;
import dev.baton.device.host.HostDevice;
import dev.baton.transfer.host.Rdma;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The choice of RDMA ports, on a made-up sysfs. */
class NetDevicesTest {
  /** Reserved for documentation, so no interface has it. Nothing is sent to it. */
  private static final InetAddress ADDRESS = InetAddress.ofLiteral("203.0.113.77");

  private static final String GPU = "0000:05:00.0";

  @TempDir private Path sysfs;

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

    assertThat(UcxOptions.netDevices(new HostDevice(), ADDRESS, new Rdma(sysfs)))
        .isEqualTo("mlx5_0:1,mlx5_1:1")
        .isEqualTo(forGpu());
  }

  @Test
  void aLoopbackAddressKeepsUcxOffTheCards() throws IOException {
    card("mlx5_0", "pci0000:00/root", 0, "4: ACTIVE");

    assertThat(
            UcxOptions.netDevices(
                new HostDevice(), InetAddress.getLoopbackAddress(), new Rdma(sysfs)))
        .isEqualTo("lo");
  }

  @Test
  void withNoCardAndNoKnownInterfaceUcxChooses() {
    assertThat(forGpu()).isEqualTo("all");
  }

  @Test
  void cardsReachGpusOnceAPeerMemoryModuleIsLoaded() throws IOException {
    assertThat(new Rdma(sysfs).reachesGpus()).isFalse();

    Files.createDirectories(sysfs.resolve("module/nvidia_peermem"));

    assertThat(new Rdma(sysfs).reachesGpus()).isTrue();
  }

  private String forGpu() {
    Device gpu =
        (Device)
            Proxy.newProxyInstance(
                Device.class.getClassLoader(),
                new Class<?>[] {Device.class},
                (_, _, _) -> Optional.of(GPU)); // only its bus id is asked for
    return UcxOptions.netDevices(gpu, ADDRESS, new Rdma(sysfs));
  }

  private void gpu(String bridges, int numaNode) throws IOException {
    Path links = Files.createDirectories(sysfs.resolve("bus/pci/devices"));
    Files.createSymbolicLink(links.resolve(GPU), function(bridges, GPU, numaNode));
  }

  private void card(String name, String bridges, int numaNode, String... ports) throws IOException {
    Path card = Files.createDirectories(sysfs.resolve("class/infiniband").resolve(name));
    Files.createSymbolicLink(card.resolve("device"), function(bridges, name, numaNode));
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
