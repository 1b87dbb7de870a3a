package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.List;
import org.junit.jupiter.api.Test;

class HostNameTest {
  private List<String> answer = List.of();
  private final HostName name = new HostName("nodes", this::resolve);

  @Test
  void itFollowsEachAnswerInOneOrderAndKeepsTheLastThroughAFailure() throws UnknownHostException {
    lookUp("10.0.0.2", "10.0.0.1", "10.0.0.2");
    assertThat(inUse()).containsExactly("10.0.0.1", "10.0.0.2");

    lookUp("10.0.0.3");
    assertThatThrownBy(this::lookUp).isInstanceOf(UnknownHostException.class);
    assertThat(inUse()).containsExactly("10.0.0.3");
  }

  @Test
  void ofTwoFamiliesOnlyOneThatAnswersCounts() throws UnknownHostException {
    lookUp("fd00::1", "10.0.0.1", "fd00::2", "10.0.0.2");

    assertThat(inUse()).hasSize(4);
    assertThat(inUse("[fd00::2]")).containsExactly("[fd00::1]", "[fd00::2]");
    assertThat(inUse("[fd00::2]", "10.0.0.2")).containsExactly("10.0.0.1", "10.0.0.2");
  }

  private void lookUp(String... addresses) throws UnknownHostException {
    answer = List.of(addresses);
    name.lookUp();
  }

  private List<String> inUse(String... answering) {
    return name.addresses(address -> List.of(answering).contains(HostName.inUrl(address))).stream()
        .map(HostName::inUrl)
        .toList();
  }

  private InetAddress[] resolve(String host) throws UnknownHostException {
    if (answer.isEmpty()) {
      throw new UnknownHostException(host);
    }
    return answer.stream().map(InetAddress::ofLiteral).toArray(InetAddress[]::new);
  }
}
