package dev.baton.router.access;

import dev.baton.protocol.trust.Encryption;
import dev.baton.protocol.trust.KeyFile;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The three secrets. Each is empty if it is not set, which only loopback allows.
 *
 * @param apiKey what clients send to the inference routes
 * @param apiKeys further such keys, between commas or white space
 * @param apiKeyFile a {@link KeyFile} with more of them
 * @param operatorToken what operators send to {@code /admin}
 * @param clusterToken what the router and its nodes prove to each other
 * @param encryption of what they then say
 */
@ConfigurationProperties("baton")
public record Secrets(
    @DefaultValue("") String apiKey,
    @DefaultValue("") String apiKeys,
    @DefaultValue("") String apiKeyFile,
    @DefaultValue("") String operatorToken,
    @DefaultValue("") String clusterToken,
    @DefaultValue("on") Encryption encryption) {

  public Secrets {
    apiKey = checked("baton.api-key", apiKey);
    operatorToken = checked("baton.operator-token", operatorToken);
    clusterToken = checked("baton.cluster-token", clusterToken);
    requireDifferent(listed(apiKey, apiKeys), operatorToken, clusterToken);
  }

  /** Every API key, with those that the file has now. */
  List<String> readApiKeys() {
    List<String> keys = new ArrayList<>(listed(apiKey, apiKeys));
    if (!apiKeyFile.isEmpty()) {
      keys.addAll(KeyFile.read(Path.of(apiKeyFile)));
      requireDifferent(keys, operatorToken, clusterToken);
    }
    return keys.stream().distinct().toList();
  }

  private static List<String> listed(String first, String further) {
    List<String> others =
        Stream.of(further.split("[,\\s]+")).filter(key -> !key.isEmpty()).toList();
    if (others.isEmpty() && !further.isEmpty()) {
      throw new IllegalArgumentException("baton.api-keys holds no key");
    }
    others.forEach(key -> checked("baton.api-keys", key));
    return Stream.concat(Stream.of(first), others.stream()).filter(key -> !key.isEmpty()).toList();
  }

  private static void requireDifferent(List<String> keys, String operator, String cluster) {
    if (keys.contains(operator)
        || keys.contains(cluster)
        || (!operator.isEmpty() && operator.equals(cluster))) {
      throw new IllegalArgumentException(
          "baton.api-key, baton.operator-token and baton.cluster-token must all differ");
    }
  }

  /** Throws, naming what to set, unless these suffice for a router that listens there. */
  public void requireEnoughFor(InetAddress address, boolean hasBatonNodes) {
    List<String> missing = new ArrayList<>();
    if (apiKey.isEmpty() && apiKeys.isEmpty() && apiKeyFile.isEmpty()) {
      missing.add("BATON_API_KEY");
    }
    if (operatorToken.isEmpty()) {
      missing.add("BATON_OPERATOR_TOKEN");
    }
    if (clusterToken.isEmpty() && hasBatonNodes) {
      missing.add("BATON_CLUSTER_TOKEN");
    }
    if (!address.isLoopbackAddress() && !missing.isEmpty()) {
      throw new IllegalArgumentException(
          "%s is beyond loopback, so set %s (`openssl rand -hex 32` makes a secret)"
              .formatted(address.getHostAddress(), String.join(", ", missing)));
    }
  }

  /** The secret as it travels in a header. Throws, naming the property, if it cannot. */
  public static String checked(String property, String secret) {
    String stripped = secret.strip(); // one from a file often ends in a line break
    if (!secret.isEmpty() && !stripped.matches("\\p{Graph}+")) {
      throw new IllegalArgumentException(
          property + " must be printable ASCII without spaces, since it travels in a header");
    }
    return stripped;
  }

  @Override
  public String toString() {
    return "Secrets[hidden]";
  }
}
