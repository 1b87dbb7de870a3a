package dev.baton.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.AccessDeniedException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ComplaintsTest {
  private final Complaints complaints = new Complaints(Map.of("--max-n", "BATON_MAX_N"));

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          baton.max-n and baton.max-num-seqs differ            | BATON_MAX_N and --max-num-seqs differ
          baton.pools.my-pool.kind is bad; set baton.port.     | --pools my-pool.kind is bad; set --port.
          --max-n is bad; run baton router --max-n 2           | BATON_MAX_N is bad; run baton router --max-n 2
          no route to baton.example.com or http://baton.local  | no route to baton.example.com or http://baton.local
          cannot read: java.nio.file.NoSuchFileException: /a/b | cannot read: no such file: /a/b
          failed: java.net.ConnectException: Connection refused | failed: Connection refused
          failed: java.nio.channels.ClosedChannelException     | failed: closed channel error
          """)
  void aMessageIsPutInTheUsersTerms(String message, String reworded) {
    assertThat(complaints.rewordProperties(message)).isEqualTo(reworded);
  }

  @Test
  void aModelInTheHubsCacheHasItsName() {
    String snapshot = "/home/me/hub/models--Qwen--Qwen3-8B/snapshots/" + "0a".repeat(20);

    assertThat(complaints.reword(snapshot + "/config.json is bad, so " + snapshot + " is"))
        .isEqualTo("Qwen/Qwen3-8B's config.json is bad, so Qwen/Qwen3-8B is");
  }

  @Test
  void aFailureWhoseMessageIsOnlyAPathGetsItsReason() {
    assertThat(complaints.about(new AccessDeniedException("/etc/keys")))
        .isEqualTo("access denied: /etc/keys");
  }
}
