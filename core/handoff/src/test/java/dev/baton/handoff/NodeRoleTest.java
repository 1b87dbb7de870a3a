package dev.baton.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.Role;
import dev.baton.protocol.Wire;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.protocol.role.RoleStatus.Source;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class NodeRoleTest {

  private Instant now = Instant.EPOCH;

  private final NodeRole node = new NodeRole(null, () -> now);

  @Test
  void anOrderHoldsOnlyForTheEpochThatItNames() {
    RoleOrder first = change(0, Role.PREFILL);

    assertThat(node.obey(first)).isEmpty();
    assertThat(node.obey(change(1, Role.DECODE))).isEmpty();
    assertThat(node.obey(first)).isPresent();
    assertThat(node.status())
        .isEqualTo(new RoleStatus(Role.DECODE, Source.OPERATOR, "why", now, 2, null));
  }

  @Test
  void aPinnedNodeRefusesAndNamesTheCure() {
    assertThat(new NodeRole(Role.DECODE, () -> now).obey(change(0, Role.PREFILL)))
        .hasValueSatisfying(refusal -> assertThat(refusal).contains("baton node"));
  }

  @Test
  void theSteeringLeasePassesOnAtItsEndOrToARouterThatNeedsAPrefillNode() {
    assertThat(holderAfterClaim("a", false)).isEqualTo("a");
    now = now.plus(RoleOrder.Steer.TERM).minusNanos(1);
    assertThat(holderAfterClaim("b", false)).isEqualTo("a");
    now = now.plusNanos(1);
    assertThat(holderAfterClaim("b", false)).isEqualTo("b");
    assertThat(holderAfterClaim("c", true)).isEqualTo("c");
    assertThat(holderAfterClaim("d", true)).isEqualTo("c");
  }

  @Test
  void ordersAndStatusesCrossTheWire() {
    for (RoleOrder order : List.of(change(3, Role.PREFILL), new RoleOrder.Steer("n", "a", true))) {
      assertThat(Wire.JSON.readValue(Wire.JSON.writeValueAsBytes(order), RoleOrder.class))
          .isEqualTo(order);
    }
    assertThat(Wire.JSON.readValue(Wire.JSON.writeValueAsBytes(node.status()), RoleStatus.class))
        .isEqualTo(node.status());
  }

  private String holderAfterClaim(String router, boolean needsPrefill) {
    node.obey(new RoleOrder.Steer("n", router, needsPrefill));
    return String.valueOf(node.status().steeredBy());
  }

  private static RoleOrder change(long epoch, Role role) {
    return new RoleOrder.Change("n", epoch, role, Source.OPERATOR, "why");
  }
}
