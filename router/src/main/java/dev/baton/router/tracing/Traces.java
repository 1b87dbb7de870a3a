package dev.baton.router.tracing;

import dev.baton.router.timeline.Timeline;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Component;

/** Exports a trace for each request, if a collector is named. Otherwise no SDK class is loaded. */
@Component
public final class Traces implements AutoCloseable {
  private static final List<String> ENDPOINTS =
      List.of("otel.exporter.otlp.endpoint", "otel.exporter.otlp.traces.endpoint");

  private final @Nullable Exporter exporter;

  Traces(Environment settings) {
    Map<String, String> endpoints =
        ENDPOINTS.stream()
            .filter(name -> !settings.getProperty(name, "").isBlank())
            .collect(
                Collectors.toMap(name -> name, name -> settings.getRequiredProperty(name).strip()));
    exporter = endpoints.isEmpty() ? null : new Exporter(endpoints);
  }

  /** It does not wait for the collector. {@code headers} may name the trace's parent. */
  public void export(Timeline request, HttpHeaders headers) {
    if (exporter != null) {
      exporter.export(request, headers);
    }
  }

  @Override
  public void close() {
    if (exporter != null) {
      exporter.close();
    }
  }
}
