package dev.baton.router.access;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class AllowedOriginsTest {
  @Test
  void vllmsEmptyListAllowsNoPage() {
    assertThat(new AllowedOrigins(List.of("[]")).allows("https://app.test")).isFalse();
  }
}
