package dev.baton.bench.soak;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.http.HttpClient;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A soak is worth only as much as the faults that it would notice. */
class JudgingTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  /** The reference is {@code a b [DONE]}. A letter is an event with that text. */
  @ParameterizedTest
  @CsvSource({
    "a b [DONE],",
    "a x [DONE], event 1 is",
    "a b b [DONE], the reference has nothing",
    "a [DONE], it has 1 of 2 events",
    "a b, ended before [DONE]",
    "a error, no node is left",
    "a broken [DONE], a line is no event"
  })
  void aStreamPassesOnlyIfItIsWholeAndEqualsItsReference(String events, String problem)
      throws IOException {
    Tally tally = new Tally();

    tally.record(receive(events), receive("a b [DONE]"), true, Duration.ZERO);

    if (problem == null) {
      assertThat(tally.problems()).isEmpty();
    } else {
      assertThat(tally.problems()).singleElement().asString().contains(problem);
    }
  }

  @Test
  void aClientThatHangsUpNeedsOnlyTheRightBeginning() throws IOException {
    Answer reference = receive("a b [DONE]");
    Tally tally = new Tally();

    tally.record(receive("a [DONE]"), reference, false, Duration.ZERO);
    assertThat(tally.problems()).isEmpty();

    tally.record(receive("x [DONE]"), reference, false, Duration.ZERO);
    assertThat(tally.problems()).hasSize(1);
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void aFootprintShowsAnOpenFileAndItsMapping(@TempDir Path folder) throws IOException {
    long pid = ProcessHandle.current().pid();

    Path file = Files.write(folder.resolve("leak"), new byte[1]).toRealPath();

    try (FileChannel channel = FileChannel.open(file);
        Arena arena = Arena.ofConfined()) {
      channel.map(FileChannel.MapMode.READ_ONLY, 0, 1, arena);
      Footprint after = Footprint.of(pid, Set.of());

      assertThat(after.descriptors()).contains(file.toString());
      assertThat(after.sharedMappings()).anyMatch(line -> line.endsWith(file.toString()));
      assertThat(after.residentBytes()).isGreaterThan(1 << 20);
    }
  }

  @Test
  void eachMeasureMayGrowOnlyByItsAllowance() {
    Footprint before = new Footprint(List.of(), 0, List.of(), 0);

    assertThat(Growth.between("p", before, new Footprint(List.of(), 5, List.of(), 48 << 20), 5))
        .allMatch(Growth::isFlat);
    assertThat(
            Growth.between("p", before, new Footprint(List.of("d"), 6, List.of("m"), 49 << 20), 5))
        .noneMatch(Growth::isFlat);
  }

  private static Answer receive(String events) throws IOException {
    byte[] body =
        Arrays.stream(events.split(" "))
            .map(event ->
                switch (event) {
                  case "[DONE]", "broken" -> event;
                  case "error" -> "{\"error\": {\"message\": \"no node is left\"}}";
                  default -> "{\"choices\": [{\"index\": 0, \"text\": \"%s\"}]}".formatted(event);
                })
            .collect(Collectors.joining("\n\ndata: ", "data: ", "\n\n"))
            .getBytes(UTF_8);
    HttpServer router =
        HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    router.createContext(
        "/",
        exchange -> {
          try (exchange) {
            exchange.getRequestBody().readAllBytes();
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
          }
        });
    router.start();
    try (HttpClient http = HttpClient.newHttpClient()) {
      URI url = URI.create("http://127.0.0.1:" + router.getAddress().getPort());
      return new Reception(http, url, Map.of()).await(PATIENCE);
    } finally {
      router.stop(0);
    }
  }
}
