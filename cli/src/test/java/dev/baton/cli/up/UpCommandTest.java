package dev.baton.cli.up;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import org.junit.jupiter.api.Test;

class UpCommandTest {
  private static final URI ROUTER = URI.create("http://127.0.0.1:8000");

  @Test
  void itNamesTheConsole() {
    assertThat(UpCommand.announcement(ROUTER, "m", true))
        .contains("console is at http://127.0.0.1:8000/\n");
  }

  @Test
  void theCurlLineShowsTheHeaderOnlyIfAKeyIsNeeded() {
    assertThat(UpCommand.announcement(ROUTER, "m", true))
        .contains("json' -H \"Authorization: Bearer $BATON_API_KEY\" -d");
    assertThat(UpCommand.announcement(ROUTER, "m", false)).contains("json' -d");
  }
}
