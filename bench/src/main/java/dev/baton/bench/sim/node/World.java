package dev.baton.bench.sim.node;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.sim.Fleet;
import dev.baton.bench.sim.world.Host;
import dev.baton.bench.sim.world.Network;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.bench.sim.world.Weather;
import dev.baton.protocol.Role;
import java.net.URI;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A fleet's nodes, with the time and the network that they share. */
public final class World {
  private final Fleet fleet;
  private final Tuning tuning;
  private final Timeline timeline;
  private final Weather weather;
  private final Network network;

  /** The latest boot at each address, even if it is dead. */
  private final Map<URI, SimNode> latest = new LinkedHashMap<>();

  private final Map<String, SimNode> boots = new HashMap<>();

  /** Starts every node. */
  public World(Fleet fleet, Tuning tuning, Timeline timeline, Weather weather) {
    this.fleet = fleet;
    this.tuning = tuning;
    this.timeline = timeline;
    this.weather = weather;
    network = new Network(weather);
    for (Role role : Role.values()) {
      for (int index = 0; index < fleet.of(role).count(); index++) {
        start(new Slot(role, index));
      }
    }
  }

  /** Boots a node in a slot that is empty or whose node is dead. */
  public void start(Slot slot) {
    String id = latest.containsKey(slot.url()) ? slot + "." + boots.size() : slot.toString();
    SimNode node = new SimNode(slot, new Host(id, timeline), this);
    latest.put(slot.url(), node);
    boots.put(id, node);
  }

  public SimNode at(URI url) {
    return requireNonNull(latest.get(url));
  }

  public SimNode boot(String id) {
    return requireNonNull(boots.get(id));
  }

  public Collection<SimNode> nodes() {
    return Collections.unmodifiableCollection(latest.values());
  }

  public List<URI> urls(Role role) {
    return nodes().stream()
        .map(SimNode::slot)
        .filter(s -> s.role() == role)
        .map(Slot::url)
        .toList();
  }

  public Fleet fleet() {
    return fleet;
  }

  public Timeline timeline() {
    return timeline;
  }

  public Network network() {
    return network;
  }

  Tuning tuning() {
    return tuning;
  }

  Weather weather() {
    return weather;
  }
}
