package dev.baton.router.tracing;

import dev.baton.router.timeline.Timeline;
import io.opentelemetry.context.Context;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.AutoConfiguredOpenTelemetrySdk;
import io.opentelemetry.sdk.autoconfigure.spi.ConfigProperties;
import java.util.Map;
import org.springframework.http.HttpHeaders;

/** OpenTelemetry's SDK, set up by its own {@code OTEL_} variables. */
final class Exporter implements AutoCloseable {
  private static final Map<String, String> DEFAULTS =
      Map.of(
          "otel.exporter.otlp.protocol", "http/protobuf",
          "otel.propagators", "tracecontext",
          "otel.metrics.exporter", "none",
          "otel.logs.exporter", "none");

  private final OpenTelemetrySdk sdk;

  Exporter(Map<String, String> endpoints) {
    sdk =
        AutoConfiguredOpenTelemetrySdk.builder()
            .addPropertiesSupplier(() -> DEFAULTS)
            .addPropertiesCustomizer(_ -> endpoints)
            .addPropertiesCustomizer(Exporter::serviceName)
            .disableShutdownHook()
            .build()
            .getOpenTelemetrySdk();
  }

  void export(Timeline request, HttpHeaders headers) {
    Context caller =
        sdk.getPropagators()
            .getTextMapPropagator()
            .extract(Context.root(), headers, (_, name) -> headers.getFirst(name));
    new Spans(sdk.getTracer("dev.baton.router"), request).write(caller);
  }

  /** Sends what is left, for up to 10 s. */
  @Override
  public void close() {
    sdk.close();
  }

  /** A plain default would win over a name among the user's resource attributes. */
  private static Map<String, String> serviceName(ConfigProperties given) {
    String name = given.getMap("otel.resource.attributes").getOrDefault("service.name", "baton");
    return Map.of("otel.service.name", given.getString("otel.service.name", name));
  }
}
