package dev.baton.protocol.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UserTokenTest {
  private static final String FILE = ".cache/baton/cluster-token";

  @TempDir Path home;

  @Test
  void aUsersProcessesShareATokenThatNobodyElseCanRead(@TempDir Path otherHome) throws IOException {
    assertThat(keyOf(home)).isEqualTo(keyOf(home)).isNotEqualTo(keyOf(otherHome));
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(home.resolve(FILE))))
        .isEqualTo("rw-------");
  }

  @Test
  void oneThatOthersCanReadIsRefused() throws IOException {
    keyOf(home);
    Files.setPosixFilePermissions(home.resolve(FILE), PosixFilePermissions.fromString("rw-r--r--"));

    assertThatThrownBy(() -> keyOf(home)).hasMessageContainingAll(FILE, "delete that file");
  }

  @Test
  void aHomeThatCannotHoldItGetsTheCure() throws IOException {
    Files.createFile(home.resolve(".cache"));

    assertThatThrownBy(() -> keyOf(home)).hasMessageContainingAll(FILE, "set BATON_CLUSTER_TOKEN");
  }

  private static byte[] keyOf(Path home) {
    return UserToken.load(Map.of("HOME", home.toString())).derive("test");
  }
}
