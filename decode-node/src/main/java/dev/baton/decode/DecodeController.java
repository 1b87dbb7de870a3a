package dev.baton.decode;

import dev.baton.protocol.lease.LeaseRoutes;
import dev.baton.protocol.lease.LenderCard;
import dev.baton.protocol.Introduction;
import dev.baton.engine.agent.AgentThread;
import dev.baton.handoff.pull.PullContext;
import dev.baton.handoff.pull.Puller;
import dev.baton.node.ControlStream;
import dev.baton.node.Node;
import dev.baton.node.NodeSettings;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Wire;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Flux;

/** A decode node's routes. */
@RestController
final class DecodeController {
  private final Node node;
  private final Puller puller;

  DecodeController(Node node, NodeSettings settings) {
    this.node = node;
    PullContext context =
        new PullContext(
            node.fingerprint(),
            node.engine(),
            new HttpLenders(),
            settings.handoff(),
            node.handoffMailbox(),
            AgentThread.CLOCK);
    puller = new Puller(node.id(), context, node.transfer());
    node.startHandoff(puller);
  }

  @GetMapping(Wire.STATUS)
  NodeStatus status() {
    return node.status(puller.links());
  }

  @GetMapping(LeaseRoutes.CARD)
  LenderCard card() {
    return node.card();
  }

  @PostMapping(Wire.MEET)
  void meet(@RequestBody Introduction introduction) {
    puller.meet(introduction.prefills());
  }

  @PostMapping(path = Wire.GENERATE, produces = Wire.STREAM_TYPE)
  Flux<GenerationEvent> generate(@RequestBody DecodeOrder order) {
    return ControlStream.of(router -> puller.generate(order, router));
  }
}
