package dev.baton.router.workers;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.protocol.NodeStatus;
import dev.baton.router.pool.PoolSettings;
import dev.baton.router.pool.Settings;
import dev.baton.routing.PoolKind;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.cluster.Member;
import dev.baton.routing.cluster.Membership;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class WorkersTest {
  private final Membership members = new Membership("vllm");
  private final Map<String, String> hostsById = new HashMap<>();

  @Test
  void aPodWithBothRolesTakesNoKvFromAnotherSuch() {
    PoolSettings pods = Settings.of(Map.of("kind", "vllm", "pod-selector", "app=x"));
    members.list(
        List.of(url("a", 1), url("b", 1), url("c", 1)),
        List.of(url("a", 2), url("b", 2), url("d", 2)),
        List.of());
    Cluster cluster = new Cluster(members);
    for (Member member : cluster.members()) {
      NodeStatus status =
          new WorkerState(member.url(), pods, new LinkMap(PoolKind.VLLM))
              .heard(Figures.read(PoolKind.VLLM, ""), 0, member.role(), List.of());
      members.heard(member.url(), status, 0);
      hostsById.put(status.id(), member.url().getHost());
    }

    try (Workers workers = new Workers(pods, cluster)) {
      assertThat(workers.lendersTo(url("a", 2))).map(hostsById::get).containsExactly("a", "c");
      assertThat(workers.lendersTo(url("d", 2))).map(hostsById::get).containsExactly("a", "b", "c");
      members.unfit(url("a", 1), "it has gone", 1);
      assertThat(workers.lendersTo(url("a", 2))).map(hostsById::get).containsExactly("b", "c");
    }
  }

  private static URI url(String host, int port) {
    return URI.create("http://" + host + ":" + port);
  }
}
