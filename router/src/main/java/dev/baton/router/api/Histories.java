package dev.baton.router.api;

import dev.baton.router.access.ApiKeys;
import dev.baton.router.memory.Shares;
import dev.baton.router.responses.History;
import dev.baton.router.responses.ResponseStore;
import org.springframework.stereotype.Component;
import org.springframework.web.server.ServerWebExchange;

/** Holds the router's store of responses, and gives each client its own part. */
@Component
final class Histories {
  private final ResponseStore store = new ResponseStore(Shares.STORED_RESPONSES);

  History of(ServerWebExchange exchange) {
    return new History(store, ApiKeys.owner(exchange));
  }
}
