package dev.baton.transfer;

import dev.baton.device.Buffer;
import dev.baton.transfer.direct.DirectCarrier;
import dev.baton.transfer.peer.Card;
import dev.baton.transfer.peer.Carrier;
import dev.baton.transfer.peer.Greeting;
import dev.baton.transfer.peer.Offer;
import dev.baton.transfer.staged.StagedCarrier;
import java.lang.System.Logger.Level;
import java.util.ArrayList;
import java.util.List;

/** The paths that this process can read by, fastest first, and the choice among them. */
final class Paths implements AutoCloseable {
  private static final System.Logger LOG = System.getLogger(Transfer.class.getName());

  private final List<Carrier> carriers = new ArrayList<>();

  /** Why a path that the settings allow is not among the carriers. */
  private final List<String> missing = new ArrayList<>();

  private final Offer offer;

  Paths(TransferSettings settings, Buffer memory) {
    if (settings.path() == TransferPath.STAGED) {
      offer = new Offer.None("the path is set to staged; leave it unset");
    } else {
      offer = startDirect(settings, memory);
      if (offer instanceof Offer.None none) {
        missing.add(none.reason());
      }
    }
    if (settings.path() != TransferPath.DIRECT) {
      carriers.add(new StagedCarrier(memory));
    }
  }

  Offer offer() {
    return offer;
  }

  /** Blocks while it tries each path in turn. */
  RoutedLink open(Card card, Greeting greeting) {
    List<String> rejected = new ArrayList<>(missing);
    for (Carrier carrier : carriers) {
      Carrier.Route route;
      try {
        route = carrier.open(card, greeting);
      } catch (TransferException e) {
        rejected.add(String.valueOf(e.getMessage()));
        continue;
      }
      String reason = rejected.isEmpty() ? null : String.join(". ", rejected);
      String news =
          "The link to %s is %s over %s".formatted(card, carrier.path(), route.transport());
      if (reason == null) {
        LOG.log(Level.INFO, news);
      } else {
        LOG.log(Level.WARNING, news + ", which is slower: " + reason);
      }
      return new RoutedLink(carrier.path(), route.transport(), reason, route.reads());
    }
    throw new TransferException("no allowed path works: " + String.join(". ", rejected));
  }

  @Override
  public void close() {
    carriers.forEach(Carrier::close);
  }

  private Offer startDirect(TransferSettings settings, Buffer memory) {
    if (settings.provider() == Provider.SOCKET) {
      return new Offer.None("the provider is socket, which has no direct path; use ucx");
    }
    try {
      DirectCarrier direct = new DirectCarrier(memory, settings.address());
      carriers.add(direct);
      return direct.offer();
    } catch (TransferException e) {
      LOG.log(Level.WARNING, "No link of this process can be direct: " + e.getMessage());
      return new Offer.None(String.valueOf(e.getMessage()));
    }
  }
}
