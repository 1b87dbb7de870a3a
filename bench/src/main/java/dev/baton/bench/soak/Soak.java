package dev.baton.bench.soak;

import static java.util.Objects.requireNonNull;

import dev.baton.bench.Report;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A soak has two halves. After each, the cluster comes to rest and must hold nothing; and the
 * processes that lived through both must be no larger after the second than after the first.
 */
public final class Soak {
  /** The soak has passed if there are no problems. */
  public record Outcome(Report report, List<String> problems) {}

  private static final int CLIENTS = 8;
  private static final int TIMED_CHANGES = 3;

  /** Longer than a lease and a quarantine together. */
  private static final Duration SETTLING = Duration.ofSeconds(30);

  private final Fleet fleet;
  private final long seed;
  private final Random random;
  private final Consumer<String> log;
  private final Operator operator;
  private final List<Saboteur> saboteurs;
  private final RoleShuffler shuffler;
  private final Tally tally = new Tally();
  private final List<Report.Row> rows = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();

  /** The seed fixes the requests and the order of faults, but not how they meet in time. */
  public Soak(Fleet fleet, long seed, Consumer<String> log) {
    this.fleet = fleet;
    this.seed = seed;
    this.log = log;
    random = new Random(seed);
    saboteurs = Saboteur.against(fleet, random, log);
    shuffler = new RoleShuffler(fleet, random, log);
    operator = fleet.operator(fleet.router);
  }

  public Outcome run(Duration duration) throws InterruptedException {
    try {
      fleet.awaitNodes();
      List<Map<String, Object>> requests = new ArrayList<>(Requests.draw(random));
      requests.add(Requests.longAnswer(random));
      List<Case> cases = references(requests);
      Case longAnswer = cases.removeLast();
      fleet.decode.takeItsPlace();
      fleet.awaitWhole();
      endure(cases, duration.dividedBy(2));
      drill(new MoveDrill(fleet, longAnswer, tally));
      Map<Child, Footprint> halfTime = footprints();
      endure(cases, duration.dividedBy(2));
      countRecoveries();
      checkGrowthSince(halfTime);
    } catch (IOException | IllegalStateException e) {
      problems.add(String.valueOf(e.getMessage()));
    }
    rows.addAll(0, Stream.concat(faultsDealt(), tally.rows().stream()).toList());
    problems.addAll(tally.problems());
    return new Outcome(
        new Report("A soak of %d s with seed %d".formatted(duration.toSeconds(), seed), rows),
        problems);
  }

  /** With the others cordoned, one decode node answers each request alone and from a cold cache. */
  private List<Case> references(List<Map<String, Object>> requests)
      throws IOException, InterruptedException {
    log.accept("Taking %d reference answers from one idle node".formatted(requests.size()));
    List<Child> others = fleet.nodes().stream().filter(node -> !node.equals(fleet.decode)).toList();
    operator.command("cordon", others);
    List<Case> cases = new ArrayList<>();
    for (Map<String, Object> request : requests) {
      Map<String, Object> cold = Case.salted(request, "reference " + cases.size());
      Answer answer =
          new Reception(fleet.http, fleet.router.url(), cold).await(Clients.ANSWER_WAIT);
      if (answer.failure() != null) {
        throw new IllegalStateException("a reference answer has failed: " + answer.failure());
      }
      cases.add(new Case(request, answer));
    }
    operator.command("uncordon", others);
    return cases;
  }

  private void drill(MoveDrill drill) throws IOException, InterruptedException {
    Child node = drill.subject();
    log.accept("Turning %s to prefill and back under long streams".formatted(node.name()));
    RoleTimer timer = new RoleTimer(fleet, node, drill.peers());
    for (int change = 0; change < TIMED_CHANGES; change++) {
      if (!drill.repeatUntilOneMoves(timer::turnAndTurnBack)) {
        problems.add("a change of role has moved no stream with its KV");
      }
    }
    rows.addAll(timer.rows());
    log.accept("SIGTERM to %s under long streams".formatted(node.name()));
    MoveDrill.Cause drain =
        () -> {
          node.drain();
          node.restart();
        };
    if (!drill.repeatUntilOneMoves(drain)) {
      problems.add("no drain has moved a stream with its KV");
    }
  }

  private void endure(List<Case> cases, Duration time) throws InterruptedException {
    Instant end = Instant.now().plus(time);
    ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor();
    try (threads;
        Clients _ =
            new Clients(fleet.http, fleet.router.url(), cases, tally).start(CLIENTS, random)) {
      CompletionService<Saboteur> finished = new ExecutorCompletionService<>(threads);
      for (Saboteur saboteur : saboteurs) {
        var _ =
            finished.submit(() -> {
              saboteur.dealUntil(end);
              return saboteur;
            });
      }
      threads.execute(shuffler::shuffleUntilInterrupted);
      awaitAll(finished, threads);
    }
    fleet.awaitWhole();
    fleet.awaitClean(SETTLING);
    log.accept("After %,d streams the nodes hold nothing".formatted(tally.streams()));
  }

  /** The first that fails stops the others, and the last that ends stops the shuffler. */
  private void awaitAll(CompletionService<Saboteur> finished, ExecutorService threads)
      throws InterruptedException {
    try {
      for (int i = 0; i < saboteurs.size(); i++) {
        finished.take().get();
      }
    } catch (ExecutionException e) {
      throw new IllegalStateException(Objects.requireNonNullElse(e.getCause(), e).getMessage(), e);
    } finally {
      threads.shutdownNow();
    }
  }

  /** The links to the last nodes that went may still be closing, so growth gets time to go away. */
  private void checkGrowthSince(Map<Child, Footprint> halfTime)
      throws IOException, InterruptedException {
    Instant end = Instant.now().plus(SETTLING);
    List<Growth> growth = new ArrayList<>();
    do {
      growth.clear();
      footprints()
          .forEach((child, now) ->
              growth.addAll(
                  Growth.between(
                      child.name(),
                      requireNonNull(halfTime.get(child)),
                      now,
                      2 * CLIENTS * Requests.MAX_CHOICES)));
    } while (!growth.stream().allMatch(Growth::isFlat) && Instant.now().isBefore(end));
    growth.stream().map(Growth::row).forEach(rows::add);
    growth.stream().filter(one -> !one.isFlat()).map(Growth::complaint).forEach(problems::add);
  }

  private Map<Child, Footprint> footprints() throws IOException, InterruptedException {
    Thread.sleep(Duration.ofSeconds(1));
    Set<Integer> ports =
        fleet.all().stream().map(child -> child.url().getPort()).collect(Collectors.toSet());
    Map<Child, Footprint> footprints = new LinkedHashMap<>();
    for (Child child : fleet.witnesses()) {
      footprints.put(child, Footprint.of(child.pid(), ports));
    }
    return footprints;
  }

  private Stream<Report.Row> faultsDealt() {
    List<Saboteur.Signal> dealt = saboteurs.stream().flatMap(one -> one.dealt().stream()).toList();
    return Stream.concat(
        Stream.of(Saboteur.Signal.values())
            .map(signal ->
                new Report.Row(signal.name(), Collections.frequency(dealt, signal), "", "")),
        Stream.of(shuffler.row()));
  }

  private void countRecoveries() throws IOException, InterruptedException {
    rows.add(
        new Report.Row(
            "attempts with a prefill node",
            operator.metric("baton_attempts_total{prefill=\"remote\"}"),
            "",
            ""));
    rows.add(new Report.Row("retries", operator.metric("baton_retries_total"), "", ""));
    rows.add(
        new Report.Row(
            "streams moved with their KV", operator.metric("baton_moves_total"), "", ""));
    double drafted = operator.metric("baton_node_draft_tokens_total");
    if (drafted > 0) {
      double accepted = operator.metric("baton_node_accepted_draft_tokens_total");
      rows.add(
          new Report.Row(
              "guesses accepted",
              accepted,
              "",
              "of %,.0f, by the nodes that are still up".formatted(drafted)));
    }
  }
}
