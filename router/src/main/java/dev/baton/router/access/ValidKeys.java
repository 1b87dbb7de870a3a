package dev.baton.router.access;

import dev.baton.protocol.Complaints;
import java.time.Duration;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Flux;
import reactor.core.scheduler.Schedulers;

/** The API keys in force, which follow the key file. If there is any, there always will be. */
@Component
final class ValidKeys implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ValidKeys.class);

  /** Polled, since Kubernetes swaps a link and a network file system sends no event. */
  private static final Duration POLL = Duration.ofSeconds(2);

  private final Secrets secrets;
  private final Disposable polling;
  private volatile List<String> keys;

  /** The last that was logged. Only {@link #reload} touches it. */
  private String fault = "";

  ValidKeys(Secrets secrets) {
    this.secrets = secrets;
    keys = secrets.readApiKeys();
    if (secrets.apiKey().contains(",")) {
      log.warn("BATON_API_KEY is one key, commas included. Several go in BATON_API_KEYS");
    }
    polling =
        secrets.apiKeyFile().isEmpty()
            ? Disposables.disposed()
            : Flux.interval(POLL, Schedulers.boundedElastic()).subscribe(_ -> reload());
  }

  List<String> now() {
    return keys;
  }

  synchronized void reload() {
    try {
      List<String> read = secrets.readApiKeys();
      if (!read.equals(keys)) {
        keys = read;
        log.info("{} has changed, and {} API keys are valid", secrets.apiKeyFile(), read.size());
      }
      fault = "";
    } catch (IllegalArgumentException e) {
      String reason = Complaints.fromEnvironment().about(e);
      if (!reason.equals(fault)) {
        log.error("{}. The keys that were valid before stay so", reason);
      }
      fault = reason;
    }
  }

  @Override
  public void close() {
    polling.dispose();
  }
}
