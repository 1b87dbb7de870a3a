package dev.baton.prefill;

import dev.baton.protocol.lease.Commit;
import dev.baton.engine.agent.AgentThread;
import dev.baton.handoff.lend.Lender;
import dev.baton.node.ControlStream;
import dev.baton.node.Node;
import dev.baton.node.NodeSettings;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import dev.baton.protocol.lease.LeaseId;
import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LendEvent;
import dev.baton.protocol.lease.LendOrder;
import dev.baton.protocol.lease.LenderCard;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** A prefill node's routes. */
@RestController
final class PrefillController {
  private final Node node;
  private final Lender lender;

  PrefillController(Node node, NodeSettings settings) {
    this.node = node;
    lender =
        new Lender(
            node.card(),
            node.engine(),
            settings.handoff().leaseTerm(),
            node.handoffMailbox(),
            AgentThread.CLOCK);
    node.startHandoff(lender);
  }

  @GetMapping(Wire.STATUS)
  NodeStatus status() {
    return node.status(List.of());
  }

  @GetMapping(LeaseRoutes.CARD)
  LenderCard card() {
    return node.card();
  }

  @PostMapping(path = LeaseRoutes.LEND, produces = Wire.STREAM_TYPE)
  Flux<LendEvent> lend(@RequestBody LendOrder order) {
    return ControlStream.of(borrower -> lender.lend(order, borrower));
  }

  @GetMapping(path = LeaseRoutes.REHEARSE, produces = Wire.STREAM_TYPE)
  Flux<LendEvent> rehearse() {
    return ControlStream.of(Rehearsal::play);
  }

  @PostMapping(LeaseRoutes.RENEW)
  CompletableFuture<Boolean> renew(@RequestBody LeaseId lease) {
    return lender.renew(lease);
  }

  @PostMapping(LeaseRoutes.COMMIT)
  CompletableFuture<Commit> commit(@RequestBody LeaseId lease) {
    return lender.commit(lease);
  }
}
