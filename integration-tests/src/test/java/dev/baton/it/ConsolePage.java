package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.openqa.selenium.Keys;
import tools.jackson.databind.JsonNode;

/** The console in a browser, with the steps and checks that its tests share. */
final class ConsolePage extends Browser {
  private static final Path AUDIT =
      Installation.ROOT.resolve("integration-tests/src/test/js/console_audit.js");

  private final List<JsonNode> requests = new ArrayList<>();

  ConsolePage(URI router) {
    super(router);
  }

  static String card(JsonNode node) {
    return ".node[data-node='" + node.required("url").asString() + "']";
  }

  void closeDetails() {
    press(Keys.ESCAPE);
    awaitCount("#details[open]", 0);
  }

  /** Every request that the page has made. */
  List<JsonNode> requests() {
    requests.addAll(takeRequests());
    return requests;
  }

  long timesSent(String urlEnd) {
    return requests().stream().filter(each -> each.path("url").asString().endsWith(urlEnd)).count();
  }

  /** The corners of a chart's lines. */
  long pointsOf(String title) {
    return (Long)
        run(
            """
            const chart = [...document.querySelectorAll(".chart")].find((c) => c.innerText.startsWith(arguments[0]));
            return [...chart.querySelectorAll(".line")].flatMap((l) => l.getAttribute("d").split("L")).length;
            """,
            title);
  }

  double rightmost(String selector) {
    String all = "[...document.querySelectorAll(arguments[0])]";
    String script = "return Math.max(..." + all + ".map((e) => e.getBoundingClientRect().right))";
    return ((Number) run(script, selector)).doubleValue();
  }

  void onAPhone(Runnable steps) {
    resize(390, 844);
    try {
      steps.run();
    } finally {
      resize(1440, 1040);
    }
  }

  void assertFits() {
    eventually(() -> assertThat(audit("width")).isEmpty()); // the map is redrawn after a resize
  }

  void assertLegible() {
    assertInBothThemes("contrast");
  }

  void assertFocusShows() {
    assertInBothThemes("ring");
  }

  /** During the steps, a script changes each {@code cluster} on its way from the router. */
  void withCluster(String change, Runnable steps) {
    withFetch(
        """
        const response = await real(url, options);
        if (url !== "admin/cluster") return response;
        const cluster = await response.json();
        %s;
        return Response.json(cluster);
        """
            .formatted(change),
        Map.of(),
        steps);
  }

  /** A chat's request leaves only after the steps, and with these fields added. */
  void withChatHeld(Map<String, Object> fields, Runnable steps) {
    withFetch(
        """
        if (!url.endsWith("chat/completions")) return real(url, options);
        await ended;
        const body = JSON.stringify({...JSON.parse(options.body), ...given});
        return real(url, {...options, body});
        """,
        fields,
        steps);
  }

  private void withFetch(String body, Map<String, Object> given, Runnable steps) {
    run(
        """
        const [real, given] = [fetch, arguments[0]];
        const ended = new Promise((end) => (window.restoreFetch = () => end((window.fetch = real))));
        window.fetch = async (url, options) => { %s };
        """
            .formatted(body),
        given);
    try {
      steps.run();
    } finally {
      run("restoreFetch()");
    }
  }

  private void assertInBothThemes(String check) {
    for (String theme : List.of("dark", "light")) {
      preferTheme(theme);
      assertThat(audit(check)).as("%s in the %s theme", check, theme).isEmpty();
    }
  }

  private List<?> audit(String check) {
    try {
      return (List<?>) run(Files.readString(AUDIT), check);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
