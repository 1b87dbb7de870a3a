package dev.baton.router.api;

import java.io.IOException;
import java.io.InputStream;
import org.springframework.core.io.ClassPathResource;
import org.springframework.http.MediaType;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.yaml.snakeyaml.Yaml;
import reactor.core.publisher.Mono;
import tools.jackson.databind.json.JsonMapper;

/** Serves {@code openapi.yaml} as JSON. */
@RestController
final class OpenApiRoute {
  private final byte[] json;

  OpenApiRoute() throws IOException {
    try (InputStream yaml = new ClassPathResource("openapi.yaml").getInputStream()) {
      json = JsonMapper.shared().writeValueAsBytes(new Yaml().<Object>load(yaml));
    }
  }

  @GetMapping("/openapi.json")
  Mono<Void> describe(ServerHttpResponse response) {
    return Replies.bytes(response, MediaType.APPLICATION_JSON, json);
  }
}
