package dev.baton.bench.sim;

import dev.baton.bench.sim.node.SimNode;
import dev.baton.bench.sim.node.Tuning;
import dev.baton.bench.sim.node.World;
import dev.baton.bench.sim.router.Router;
import dev.baton.bench.sim.world.Timeline;
import dev.baton.protocol.NodeStatus;
import dev.baton.protocol.Origin;
import dev.baton.protocol.Role;
import dev.baton.protocol.role.RoleOrder;
import dev.baton.protocol.role.RoleStatus;
import dev.baton.routing.Roles;
import dev.baton.routing.cluster.Cluster;
import dev.baton.routing.placement.Disaggregation;
import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;
import java.util.random.RandomGenerator;

/** One seed: a storm of requests and mishaps, a wait for the calm, and the checks at rest. */
final class Run {
  private static final Duration TICK = Duration.ofMillis(100);

  /** Longer than any chain of deadlines that the storm can have started. */
  private static final Duration PATIENCE = Duration.ofMinutes(3);

  /** For the next poll to be made, and a feed to be opened again. */
  private static final Duration QUICK_SETTLING = Duration.ofSeconds(4);

  /** For a lost poll or a steering lease to time out first. */
  private static final Duration SETTLING = Cluster.SILENCE_LIMIT.plus(QUICK_SETTLING);

  private final Timeline timeline = new Timeline();
  private final List<Router> routers = new ArrayList<>();
  private final Map<Router, Onlooker> onlookers = new LinkedHashMap<>();
  private final List<Customer> customers = new ArrayList<>();
  private final RandomGenerator random;
  private final Scenario scenario;
  private final Journal journal;
  private final Inspector inspector;
  private final Storm storm;
  private final World world;
  private final Workload workload;
  private final Saboteur saboteur;
  private final RoleAudit roles;

  Run(long seed, Lie lie, boolean verbose) {
    SplittableRandom root = new SplittableRandom(seed);
    random = root.split();
    scenario = Scenario.draw(root.split());
    journal = new Journal(timeline, verbose);
    journal.note("seed " + seed, scenario);
    storm = new Storm(scenario, root.split(), journal);
    Cues cues = new Cues();
    inspector = new Inspector(scenario, journal, storm, cues, lie.seams());
    Tuning tuning = new Tuning(Scenario.VOCABULARY, scenario.limits(), TICK, inspector);
    world = new World(scenario.fleet(), tuning, timeline, storm);
    workload = new Workload(scenario.fleet(), root.split());
    saboteur = new Saboteur(scenario, root.split(), world, cues, journal);
    roles = new RoleAudit(world, journal, cues);
  }

  /** Throws a {@link Violation} at the first broken promise, and whatever the real code throws. */
  Journal play() {
    for (int i = 0; i < scenario.routers(); i++) {
      routers.add(bootRouter(i));
    }
    runUntil(() -> false, Scenario.WARM_UP);
    plan();
    storm.rage();
    runUntil(() -> false, Scenario.STORM);
    storm.calm();
    awaitCalm();
    releaseRoles();
    runUntil(() -> false, leavesNothingToTimeOut() ? QUICK_SETTLING : SETTLING);
    if (scenario.routing().disaggregation() == Disaggregation.ALWAYS && !roles.has(Role.PREFILL)) {
      runUntil(() -> false, SETTLING); // for the backoff after takeovers
    }
    long changes = roles.changes();
    checkRecovery();
    roles.checkSettled(changes);
    new Rest(world, workload, journal)
        .check(routers.stream().flatMap(router -> onlookers.get(router).workers.stream()).toList());
    journal.throwIfViolated();
    return journal;
  }

  private void plan() {
    timeline.after(duringStorm(), this::crowd);
    for (int i = 0; i < scenario.requests(); i++) {
      timeline.after(duringStorm(), () -> arrive(workload.next()));
    }
    if (scenario.has(Mishap.POISON)) {
      timeline.after(duringStorm(), () -> arrive(workload.poison()));
    }
    if (scenario.has(Mishap.ROUTER_DEATH)) {
      timeline.after(duringStorm(), this::replaceRouter);
    }
    saboteur.plan(this::crowd, this::orderRole);
  }

  /** Half of the crowds are the choices of one request. */
  private void crowd() {
    Workload.Request first = workload.next();
    Origin origin = originOf(first);
    int router = random.nextInt(routers.size());
    boolean oneRequest = random.nextBoolean();
    arrive(first, origin, routers.get(router));
    for (int left = random.nextInt(3, 15); left > 0; left--) {
      if (oneRequest) {
        arrive(workload.next(), origin, routers.get(router));
      } else {
        arrive(workload.next());
      }
    }
  }

  private Origin originOf(Workload.Request request) {
    return Origin.of(request.generation(), random.nextInt(3));
  }

  private void arrive(Workload.Request request) {
    arrive(request, originOf(request), routers.get(random.nextInt(routers.size())));
  }

  private void arrive(Workload.Request request, Origin origin, Router router) {
    Customer customer = ask(request, origin, router);
    if (scenario.has(Mishap.CANCELLATION) && random.nextInt(3) == 0) {
      timeline.after(duringStorm() >> random.nextInt(2, 10), customer::hangUp);
    }
  }

  private Customer ask(Workload.Request request, Origin origin, Router router) {
    Customer customer =
        new Customer(request, router, new Excuses(scenario, world, journal), journal);
    customers.add(customer);
    customer.ask(origin);
    return customer;
  }

  /** Mostly to the role that the node does not have. */
  private void orderRole(SimNode node) {
    Roles router = routers.get(random.nextInt(routers.size())).routing().roles();
    URI url = node.slot().url();
    Role other = node.service().status().role() == Role.DECODE ? Role.PREFILL : Role.DECODE;
    var _ =
        (random.nextInt(4) == 0 ? router.release(url) : router.set(url, other))
            .thenAccept(answer -> {
              if (answer.refusal() != null) {
                journal.count(Sighting.ROLE_ORDER_REFUSED, node.id());
              }
            });
  }

  /** With nodes that an operator holds, the cluster may have no layout that serves. */
  private void releaseRoles() {
    for (SimNode node : world.nodes()) {
      RoleStatus role = node.service().status().roleStatus();
      if (role.source() == RoleStatus.Source.OPERATOR) {
        node.service()
            .order(
                new RoleOrder.Change(
                    node.id(),
                    role.epoch(),
                    role.role(),
                    RoleStatus.Source.CLUSTER,
                    RandomLayouts.REASON));
      }
    }
  }

  private void replaceRouter() {
    int index = random.nextInt(routers.size());
    journal.count(Mishap.ROUTER_DEATH, routers.get(index).host().id());
    routers.set(index, bootRouter(index)).host().kill();
  }

  private Router bootRouter(int index) {
    Onlooker rule = new Onlooker();
    Router router =
        new Router(
            "router-" + onlookers.size(),
            world,
            scenario.routing(index),
            rule,
            new RandomLayouts(random, storm));
    router.routing().roles().onChange(roles::saw);
    onlookers.put(router, rule);
    return router;
  }

  private void awaitCalm() {
    if (!runUntil(
        () -> saboteur.isDone() && isServed() && world.nodes().stream().allMatch(Rest::isClean),
        PATIENCE)) {
      List<Customer> left = customers.stream().filter(customer -> !customer.hasEnded()).toList();
      if (!left.isEmpty()) {
        throw new Violation(Violation.Promise.EVERY_REQUEST_ENDS, left + " did not");
      }
      List<NodeStatus> all = world.nodes().stream().map(node -> node.service().status()).toList();
      throw new Violation(Violation.Promise.NOTHING_IS_HELD_AT_REST, all.toString());
    }
  }

  private boolean leavesNothingToTimeOut() {
    return !scenario.has(Mishap.LOSS)
        && (scenario.fleet().flexible() == 0 || !scenario.has(Mishap.ROUTER_DEATH));
  }

  private boolean isServed() {
    customers.removeIf(Customer::hasEnded);
    return customers.isEmpty();
  }

  private void checkRecovery() {
    for (Router router : routers) {
      Workload.Request request = workload.next();
      Customer last = ask(request, originOf(request), router);
      runUntil(last::hasEnded, PATIENCE);
      if (!last.isAnswered()) {
        throw new Violation(Violation.Promise.FAILURES_HAVE_A_CAUSE, last + " failed in the calm");
      }
    }
    runUntil(() -> false, Duration.ofSeconds(1));
  }

  /** Checks the nodes after every event. */
  private boolean runUntil(BooleanSupplier done, Duration limit) {
    return timeline.runUntil(
        () -> {
          world.nodes().forEach(inspector::checkBlocks);
          journal.throwIfViolated();
          return done.getAsBoolean();
        },
        limit);
  }

  private long duringStorm() {
    return random.nextLong(Scenario.STORM.toNanos());
  }
}
