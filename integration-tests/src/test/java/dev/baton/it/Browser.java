package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.sun.security.auth.module.UnixSystem;
import dev.baton.protocol.Wire;
import java.io.File;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.logging.Level;
import java.util.stream.Stream;
import org.awaitility.core.ThrowingRunnable;
import org.openqa.selenium.By;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;
import tools.jackson.databind.JsonNode;

/** A headless Chromium with one page. Elements are named by CSS selectors, and waited for. */
class Browser implements AutoCloseable {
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

  /**
   * Two presses at one spot, which the page takes for a double click. The page has all the time
   * that it needs to act on the first.
   */
  void doubleClick(String selector, Runnable between) {
    awaitCount(selector, 1);
    run("document.querySelector(arguments[0]).scrollIntoView({block: 'center'})", selector);
    Box box = box(selector);
    mouse(box, 1);
    between.run();
    mouse(box, 2);
  }

  private void mouse(Box box, int count) {
    Map<String, Object> event = new HashMap<>(Map.of("button", "left", "clickCount", count));
    event.putAll(Map.of("x", box.left() + box.width() / 2, "y", box.top() + box.height() / 2));
    for (String type : List.of("mousePressed", "mouseReleased")) {
      event.put("type", type);
      driver.executeCdpCommand("Input.dispatchMouseEvent", event);
    }
  }

  /** To whatever has the focus. */
  void press(CharSequence key) {
    new Actions(driver).sendKeys(key).perform();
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

  List<String> texts(String selector) {
    return driver.findElements(By.cssSelector(selector)).stream().map(WebElement::getText).toList();
  }

  /** In CSS pixels from the viewport's corner. */
  record Box(double left, double top, double width, double height) {}

  Box box(String selector) {
    String script = "return document.querySelector(arguments[0]).getBoundingClientRect().toJSON()";
    Map<?, ?> box = (Map<?, ?>) run(script, selector);
    ToDoubleFunction<String> side = name -> ((Number) box.get(name)).doubleValue();
    return new Box(
        side.applyAsDouble("left"),
        side.applyAsDouble("top"),
        side.applyAsDouble("width"),
        side.applyAsDouble("height"));
  }

  /** The body of a function, in the page. */
  Object run(String script, Object... arguments) {
    return driver.executeScript(script, arguments);
  }

  void reload() {
    driver.navigate().refresh();
  }

  void resize(int width, int height) {
    driver.executeCdpCommand(
        "Emulation.setDeviceMetricsOverride",
        Map.of("width", width, "height", height, "deviceScaleFactor", 1, "mobile", false));
  }

  void preferTheme(String theme) {
    Map<String, String> feature = Map.of("name", "prefers-color-scheme", "value", theme);
    driver.executeCdpCommand("Emulation.setEmulatedMedia", Map.of("features", List.of(feature)));
  }

  void awaitCount(String selector, int count) {
    eventually(() -> assertThat(count(selector)).as(selector).isEqualTo(count));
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

  static void eventually(ThrowingRunnable step) {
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
