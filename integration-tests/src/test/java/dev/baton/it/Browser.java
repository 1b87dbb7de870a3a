package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.baton.protocol.Wire;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import tools.jackson.databind.JsonNode;

/** A headless Chromium with one page. Elements are named by CSS selectors, and waited for. */
final class Browser implements AutoCloseable {
  private static final List<String> FLAGS =
      List.of(
          "--headless",
          "--window-size=1440,1040",
          "--disable-gpu",
          "--disable-quic",
          "--no-first-run",
          "--disable-background-networking",
          "--disable-component-update",
          "--disable-sync",
          "--disable-dev-shm-usage",
          "--force-prefers-reduced-motion");

  private final ChromeDriver driver;

  /** Skips the test if Chromium is missing, except in CI, where it fails. */
  Browser(URI page) {
    Optional<File> chromium = onPath("chromium");
    Optional<File> chromedriver = onPath("chromedriver");
    boolean installed = chromium.isPresent() && chromedriver.isPresent();
    assumeTrue(installed || System.getenv("CI") != null, "no chromium and chromedriver");
    assertThat(installed).as("chromium and chromedriver are on the PATH").isTrue();
    ChromeOptions options = new ChromeOptions().setBinary(chromium.get()).addArguments(FLAGS);
    if (new UnixSystem().getUid() == 0) {
      options.addArguments("--no-sandbox"); // it does not start as root otherwise
    }
    options.setCapability(
        "goog:loggingPrefs", Map.of(LogType.BROWSER, "SEVERE", LogType.PERFORMANCE, "ALL"));
    // Given both paths, Selenium downloads nothing.
    ChromeDriverService service =
        new ChromeDriverService.Builder()
            .usingDriverExecutable(chromedriver.get())
            .withTimeout(Cluster.PATIENCE)
            .build();
    driver = new ChromeDriver(service, options);
    driver.get(page.toString());
  }

  void click(String selector) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).click());
  }

  void type(String selector, CharSequence... keys) {
    eventually(() -> driver.findElement(By.cssSelector(selector)).sendKeys(keys));
  }

  /** Waits until what the element shows matches the whole of a regular expression. */
  void awaitText(String selector, String pattern) {
    eventually(() -> assertThat(text(selector)).as(selector).matches("(?s)" + pattern));
  }

  String text(String selector) {
    return driver.findElement(By.cssSelector(selector)).getText();
  }

  int count(String selector) {
    return driver.findElements(By.cssSelector(selector)).size();
  }

  /** The {@code url} and {@code headers} of every request since the last call. */
  List<JsonNode> takeRequests() {
    return driver.manage().logs().get(LogType.PERFORMANCE).getAll().stream()
        .map(entry -> Wire.JSON.readTree(entry.getMessage()).required("message"))
        .filter(event -> event.required("method").asString().equals("Network.requestWillBeSent"))
        .map(event -> event.requiredAt("/params/request"))
        .toList();
  }

  /**
   * Exceptions, breaches of the content security policy and failed requests since the last call.
   */
  List<String> takeErrors() {
    return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
        .filter(entry -> entry.getLevel().equals(Level.SEVERE))
        .map(LogEntry::getMessage)
        .toList();
  }

  @Override
  public void close() {
    driver.quit();
  }

  private static void eventually(ThrowingRunnable step) {
    await()
        .atMost(Cluster.PATIENCE)
        .pollDelay(Duration.ZERO)
        .ignoreExceptionsInstanceOf(WebDriverException.class)
        .untilAsserted(step);
  }

  private static Optional<File> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> new File(folder, program))
        .filter(File::canExecute)
        .findFirst();
  }
}
