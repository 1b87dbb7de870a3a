package dev.baton.router;

import dev.baton.model.ModelException;
import dev.baton.protocol.Complaints;
import dev.baton.protocol.HostName;
import dev.baton.router.access.AllowedOrigins;
import dev.baton.router.access.Secrets;
import dev.baton.router.request.Limits;
import java.nio.file.FileSystemException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.web.server.PortInUseException;
import org.springframework.context.annotation.ComponentScan;
import org.springframework.core.NestedExceptionUtils;
import reactor.netty.ReactorNetty;

/** Serves OpenAI's and Anthropic's APIs in front of prefill and decode nodes. */
@SpringBootConfiguration(proxyBeanMethods = false)
@ComponentScan
@EnableConfigurationProperties({
  RouterProperties.class,
  RoutingProperties.class,
  LimitProperties.class,
  Secrets.class,
  AllowedOrigins.class,
  Limits.class
})
public class RouterApplication {
  private static final Logger log = LoggerFactory.getLogger(RouterApplication.class);

  public static void main(String[] args) {
    HostName.shortenJvmCache();
    // Reactor's least is four, and event loops that share a core only wake each other up.
    System.getProperties()
        .putIfAbsent(
            ReactorNetty.IO_WORKER_COUNT,
            String.valueOf(Runtime.getRuntime().availableProcessors()));
    try {
      SpringApplication.run(RouterApplication.class, args);
    } catch (RuntimeException e) {
      log.error(
          "{}{}",
          Complaints.CANNOT_START,
          Complaints.fromEnvironment().rewordProperties(explain(e)));
      log.debug("the failure in full", e);
      System.exit(1);
    }
  }

  /** The one message in a chain of causes that tells an operator what to change. */
  static String explain(Throwable failure) {
    Throwable root = NestedExceptionUtils.getMostSpecificCause(failure);
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ModelException) {
        return String.valueOf(cause.getMessage());
      }
      if (cause instanceof PortInUseException taken) {
        return "port %d is in use; choose another with --port".formatted(taken.getPort());
      }
      if (cause instanceof BindException unbound && unbound.getProperty() != null) {
        return "'%s' is not a valid value for %s"
            .formatted(unbound.getProperty().getValue(), unbound.getName());
      }
    }
    return root.getMessage() == null || root instanceof FileSystemException
        ? root.toString()
        : root.getMessage();
  }
}
