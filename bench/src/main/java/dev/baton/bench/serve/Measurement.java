package dev.baton.bench.serve;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.baton.bench.load.Goodput;
import dev.baton.bench.load.Limits;
import dev.baton.bench.load.Percentiles;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * What one command measured, as it is saved.
 *
 * @param unloaded null if both limits were given
 * @param runs by rate
 */
public record Measurement(
    String label,
    List<String> urls,
    String model,
    String load,
    @JsonSetter(nulls = Nulls.SET) @Nullable Unloaded unloaded,
    Limits limits,
    Goodput goodput,
    List<Run> runs) {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .changeDefaultNullHandling(_ -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .enable(SerializationFeature.INDENT_OUTPUT)
          .build();

  public static Measurement read(Path file) throws IOException {
    String refusal = file + " is not a result of `baton bench serve`";
    try (InputStream json = new FileInputStream(file.toFile())) {
      JsonNode tree = JSON.readTree(json);
      for (JsonNode run : tree.path("runs")) {
        if (run instanceof ObjectNode fields) { // older results have no first gaps
          fields.putIfAbsent(
              "firstGapMillis", JSON.valueToTree(Percentiles.of(DoubleStream.empty())));
        }
      }
      return Optional.ofNullable(JSON.treeToValue(tree, Measurement.class))
          .orElseThrow(() -> new IOException(refusal));
    } catch (JacksonException e) {
      throw new IOException(refusal, e);
    }
  }

  public String json() {
    return JSON.writeValueAsString(this);
  }

  Measurement plus(List<Run> more) {
    List<Run> all =
        Stream.concat(runs.stream(), more.stream())
            .sorted(Comparator.comparingDouble(run -> run.summary().rate()))
            .toList();
    return new Measurement(
        label,
        urls,
        model,
        load,
        unloaded,
        limits,
        Goodput.of(all.stream().map(Run::summary).toList()),
        all);
  }

  /** Of the same system, perhaps on more or other requests. */
  Measurement plus(Measurement other) {
    String loads = List.of(load.split("; ")).contains(other.load) ? load : load + "; " + other.load;
    return new Measurement(label, urls, model, loads, unloaded, limits, goodput, runs)
        .plus(other.runs);
  }
}
