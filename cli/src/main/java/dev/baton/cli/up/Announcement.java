package dev.baton.cli.up;

import dev.baton.cli.options.Secret;
import dev.baton.protocol.Wire;
import java.net.InetAddress;
import java.net.URI;
import java.util.Map;

/**
 * What {@code baton up} prints once it serves.
 *
 * @param made the secrets that were missing beyond loopback
 */
record Announcement(
    URI url, InetAddress listening, String model, boolean needsKey, Map<Secret, String> made) {
  String text() {
    return String.format(
        """

        Baton serves %2$s at %1$s
        Its console is at %1$s/
        %5$sCtrl-C stops it. Try%6$s:

          curl %1$s/v1/chat/completions -H 'Content-Type: application/json' %4$s\
        -d '{"model": %3$s, "messages": [{"role": "user", "content": "Hello!"}]}'

        """,
        url,
        model,
        Wire.JSON.writeValueAsString(model).replace("'", "'\\''"),
        needsKey ? "-H \"Authorization: Bearer $BATON_API_KEY\" " : "",
        reach() + secrets(),
        needsKey ? ", with a key in BATON_API_KEY" : "");
  }

  private String reach() {
    if (listening.isLoopbackAddress()) {
      return "Only this host can reach it; --host 0.0.0.0 opens it to others.\n";
    }
    return (listening.isAnyLocalAddress() ? "It listens on every address of this host.\n" : "")
        + (url.getScheme().equals("http")
            ? "Keys and prompts cross the network in clear; --ssl-certfile and --ssl-keyfile give it HTTPS.\n"
            : "");
  }

  private String secrets() {
    if (made.isEmpty()) {
      return "";
    }
    StringBuilder text =
        new StringBuilder(
            "Beyond loopback it needs secrets, so it has made these. Set them to keep them at the next start:\n\n");
    made.forEach(
        (secret, value) -> text.append("  export %s=%s\n".formatted(secret.variable(), value)));
    return text + "\n";
  }
}
