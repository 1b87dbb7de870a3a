package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.baton.device.DeviceKind;
import dev.baton.device.Devices;
import dev.baton.protocol.ClusterToken;
import dev.baton.protocol.Wire;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** {@code baton doctor} on real UCX, with parts of it taken away, and against real nodes. */
@Tag("slow")
class DoctorTest {
  private record Outcome(int status, String out, String err) {
    JsonNode json() {
      assertThat(status).as(out + err).isZero();
      return Wire.JSON.readTree(out);
    }
  }

  @TempDir private Path scratch;

  @Test
  void everyPathOfHostMemoryWorks() throws Exception {
    assertEveryPathWorks("cpu", "shm", "cma");
  }

  @Test
  @Tag("gpu")
  void everyPathOfGpuMemoryWorks() throws Exception {
    assumeTrue(Devices.best() != DeviceKind.CPU, "no GPU");
    String device = Devices.best().name().toLowerCase(Locale.ROOT);
    assertEveryPathWorks(device, device + "_ipc", device + "_ipc");
  }

  private void assertEveryPathWorks(String device, String mapped, String direct) throws Exception {
    Installation.assumeUcx();
    JsonNode report = doctor(Map.of(), "--json", "--device", device).json();

    assertThat(results(report)).as(report.toString()).containsAllEntriesOf(paths(mapped, direct));
    JsonNode ucx = report.at("/host/ucx");
    assertThat(ucx.required("version").asString()).matches("1\\.\\d+\\.\\d+");
    assertThat(Path.of(ucx.required("folder").asString(), "libucp.so.0")).exists();
    assertThat(capabilities(ucx))
        .contains(entry(direct, "true true"), entry("posix", "true false"));
    assertThat(ucx.required("transports"))
        .filteredOn(one -> one.path("name").asString().equals("tcp"))
        .noneMatch(one -> one.hasNonNull("capabilities"));
  }

  @Test
  void aTransportThatUcxLacksIsNamedWithItsCure() throws Exception {
    Installation.assumeUcx();
    Outcome doctor = doctor(Map.of("UCX_MODULES", "^cma"), "--device=cpu");

    assertThat(doctor.status()).isZero();
    assertThat(doctor.out())
        .contains("UCX_MODULES=^cma", "cma is missing from this UCX", "libuct_cma.so")
        .containsPattern("ucx +mapped +verified +shm +\\d")
        .containsPattern("ucx +direct +fails");
  }

  @Test
  void missingLibrariesAreInformationAndNotFailure() throws Exception {
    String empty = scratch.toString();
    JsonNode report =
        doctor(Map.of("BATON_UCX_LIB", empty, "BATON_NIXL_LIB", empty), "--json", "--device=cpu")
            .json();

    assertThat(report.at("/host/ucx/problem").asString()).contains(empty, "BATON_UCX_LIB");
    assertThat(report.at("/host/nixl/problem").asString()).contains("NIXL");
    assertThat(results(report))
        .contains(entry("ucx direct", "no_library"), entry("socket staged", "socket"))
        .doesNotContainKey("nixl mapped");
  }

  @Test
  void itFailsIfNoPathWorks() throws Exception {
    Outcome doctor = doctor(Map.of("CUDA_VISIBLE_DEVICES", ""), "--device=cuda");

    assertThat(doctor.status()).isEqualTo(1);
    assertThat(doctor.out()).contains("no CUDA device", "0 of 4 transfers work");
  }

  @Test
  void itReadsFromARunningNodeWhichGoesOnServing() throws Exception {
    Installation.assumeUcx();
    try (Cluster cluster =
        Cluster.up("--model", Installation.TINY_MODEL, "--disaggregate=always")) {
      JsonNode prefill = cluster.nodes("prefill").getFirst();
      JsonNode report = doctor(Map.of(), "--json", "--peer", prefill.path("url").asString()).json();

      assertThat(report.at("/peer/id")).isEqualTo(prefill.required("id"));
      assertThat(report.required("address").asString()).isEqualTo("127.0.0.1");
      assertThat(results(report)).containsAllEntriesOf(paths("shm", "cma"));
      assertThat(report.toString()).as("the card's secret").doesNotContainPattern("[0-9a-f]{64}");

      Map<String, String> stranger = Map.of(ClusterToken.VARIABLE, "another");
      assertThat(doctor(stranger, "--peer", prefill.path("url").asString()).err())
          .contains("asks for the cluster token");
      Outcome router = doctor(Map.of(), "--peer", cluster.url.toString());
      assertThat(router.status()).isEqualTo(1);
      assertThat(router.err()).contains("is a router", "/admin/cluster");

      Map<String, Object> request = Map.of("prompt", "Once upon a time", "max_tokens", 2);
      assertThat(cluster.post("/v1/completions", request).join().headers().map())
          .containsKey("x-baton-prefill");
      cluster.awaitClean();
      assertThat(cluster.output()).doesNotContain("WARN ", "ERROR");
    }
  }

  private static Map<String, String> paths(String mapped, String direct) {
    return Map.of(
        "ucx mapped", mapped, "ucx direct", direct, "ucx staged", "shm", "socket staged", "socket");
  }

  /** The transport of each transfer that works, and the fault of each that does not. */
  private static Map<String, String> results(JsonNode report) {
    Map<String, String> results = new TreeMap<>();
    for (JsonNode trial : report.required("transfers")) {
      boolean works = trial.required("works").asBoolean();
      assertThat(trial.path("gbPerSecond").asDouble(0) > 0).isEqualTo(works);
      results.put(
          trial.required("provider").asString() + " " + trial.required("path").asString(),
          trial.at(works ? "/transport" : "/rejections/0/fault").asString());
    }
    return results;
  }

  private static Map<String, String> capabilities(JsonNode ucx) {
    Map<String, String> found = new TreeMap<>();
    for (JsonNode transport : ucx.required("transports")) {
      JsonNode can = transport.required("capabilities");
      found.put(
          transport.required("name").asString(),
          can.path("peerErrorHandling") + " " + can.path("zeroCopyGet"));
    }
    return found;
  }

  private Outcome doctor(Map<String, String> variables, String... flags) throws Exception {
    Path out = scratch.resolve("out");
    Path err = scratch.resolve("err");
    ProcessBuilder baton = Installation.baton("doctor");
    baton.command().addAll(List.of(flags));
    baton.environment().putAll(variables);
    Process doctor = baton.redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      assertThat(doctor.waitFor(Cluster.PATIENCE)).isTrue();
    } finally {
      doctor.destroyForcibly();
    }
    return new Outcome(doctor.exitValue(), Files.readString(out), Files.readString(err));
  }
}
