package dev.baton.cli.options;

import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Flags of nodes that join their routers, and so need not be listed there. */
public final class JoinOptions {
  @Option(
      names = "--router-url",
      split = ",",
      paramLabel = "URL",
      description =
          "A router to join, as http://host:port. Repeat for more. A name stands for all its addresses.")
  @Nullable List<String> routerUrl;

  @Option(
      names = "--router-ca",
      paramLabel = "FILE",
      description =
          "The PEM certificates to trust for an https:// router. Default: those that the JVM trusts.")
  @Nullable String routerCa;

  /** For a supervisor's nodes, each of which joins by itself. */
  public Properties addTo(Properties node) {
    if (routerUrl != null) {
      node.with("router-url", routerUrl);
    }
    return routerCa == null ? node : node.with("router-ca", routerCa);
  }
}
