package dev.baton.router.console;

import dev.baton.router.api.Replies;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.springframework.core.io.Resource;
import org.springframework.core.io.support.PathMatchingResourcePatternResolver;
import org.springframework.http.CacheControl;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatus;
import org.springframework.http.MediaType;
import org.springframework.http.MediaTypeFactory;
import org.springframework.http.server.reactive.ServerHttpResponse;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;
import reactor.core.publisher.Mono;

/** The console's files need no secret, for they hold no data: that comes from guarded routes. */
@RestController
final class ConsoleRoutes {
  /** Nothing inline, nothing from elsewhere, no frame around it, and no string as markup. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
          + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
          + " require-trusted-types-for 'script'; trusted-types 'none'";

  private record File(MediaType type, byte[] bytes) {}

  private final Map<String, File> files = new HashMap<>();

  ConsoleRoutes() throws IOException {
    for (Resource file :
        new PathMatchingResourcePatternResolver().getResources("classpath:console/*.*")) {
      MediaType type = MediaTypeFactory.getMediaType(file).orElseThrow();
      files.put(file.getFilename(), new File(type, file.getContentAsByteArray()));
    }
  }

  @GetMapping("/")
  Mono<Void> page(ServerHttpResponse response) {
    return file("index.html", response);
  }

  @GetMapping("/console/{name}")
  Mono<Void> file(@PathVariable String name, ServerHttpResponse response) {
    File file = files.get(name);
    if (file == null) {
      throw new ResponseStatusException(HttpStatus.NOT_FOUND);
    }
    HttpHeaders headers = response.getHeaders();
    headers.set("content-security-policy", POLICY);
    headers.set("x-content-type-options", "nosniff");
    // After an upgrade, a kept script would meet new ones.
    headers.setCacheControl(CacheControl.noCache());
    return Replies.bytes(response, file.type(), file.bytes());
  }
}
