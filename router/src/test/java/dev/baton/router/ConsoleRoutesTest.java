package dev.baton.router;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConsoleRoutesTest {
  @RegisterExtension static final Rig rig = Rig.SHARED;

  @ParameterizedTest
  @CsvSource({
    "/,text/html",
    "/console/main.js,text/javascript",
    "/console/theme.css,text/css",
    "/console/icon.svg,image/svg+xml"
  })
  void aFileNeedsNoSecretAndMayLoadOnlyTheRoutersOwn(String path, String type) {
    Reply reply = rig.send(rig.keyless(path)).join();
    assertThat(reply.status()).isEqualTo(200);
    assertThat(reply.header("content-type")).isEqualTo(type);
    assertThat(reply.header("content-security-policy"))
        .contains("default-src 'none'", "frame-ancestors 'none'", "form-action 'none'")
        .doesNotContain("unsafe", "*", ":");
  }

  @ParameterizedTest
  @ValueSource(strings = {"missing.js", "../application.properties", "..%2Fapplication.properties"})
  void nothingElseOnTheClassPathIsServed(String name) {
    assertThat(rig.send(rig.keyless("/console/" + name)).join().error(404, null))
        .startsWith("Not Found");
  }
}
