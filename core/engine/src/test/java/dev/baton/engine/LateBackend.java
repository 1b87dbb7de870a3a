package dev.baton.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.AsyncBackend;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.backend.PendingLogits;
import dev.baton.engine.backend.Samples;
import dev.baton.engine.backend.Slice;
import dev.baton.protocol.BlockRun;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A {@link HashingBackend} that computes a queued pass only when it is waited for. */
class LateBackend implements AsyncBackend {
  final HashingBackend model;

  /** Such as "follow 2" for a pass of two slices, and "await". */
  final List<String> calls = new ArrayList<>();

  private final Deque<List<Slice>> unfinished = new ArrayDeque<>();
  private int[] lastPicks = {};

  LateBackend(int blocks) {
    this(new HashingBackend(blocks));
  }

  LateBackend(HashingBackend model) {
    this.model = model;
  }

  /** Writes a prompt's KV at once, as a transfer on another stream would. */
  void receive(int[] prompt, BlockRun reserved) {
    Set<Integer> inFlight =
        unfinished.stream()
            .flatMap(List::stream)
            .flatMap(slice -> Arrays.stream(slice.table(reserved.group())).boxed())
            .collect(Collectors.toSet());
    assertThat(Arrays.stream(reserved.blocks())).noneMatch(inFlight::contains);
    model.fill(prompt, reserved);
  }

  @Override
  public Optional<AsyncBackend> async() {
    return Optional.of(this);
  }

  @Override
  public PendingLogits follow(List<Slice> batch, int[] picks) {
    assertThat(unfinished).hasSize(1);
    assertThat(batch).hasSameSizeAs(picks);
    return queue(
        "follow",
        batch,
        () ->
            IntStream.range(0, picks.length)
                .mapToObj(i ->
                    picks[i] == KNOWN ? batch.get(i) : withToken(batch.get(i), lastPicks[picks[i]]))
                .toList());
  }

  private PendingLogits queue(String call, List<Slice> batch, Supplier<List<Slice>> withTokens) {
    calls.add(call + " " + batch.size());
    unfinished.addLast(batch);
    return rules -> {
      assertThat(unfinished).as("the pass before has been awaited").hasSize(1);
      return () -> {
        calls.add("await");
        Samples samples = model.forward(withTokens.get()).sample(rules).await();
        lastPicks = samples.tokens();
        assertThat(unfinished.removeFirst()).isSameAs(batch);
        return samples;
      };
    };
  }

  private static Slice withToken(Slice slice, int token) {
    assertThat(slice.length()).isOne();
    int[] tokens = new int[slice.to()];
    tokens[slice.from()] = token;
    return new Slice(tokens, slice.from(), slice.to(), slice.tables(), slice.draw());
  }

  @Override
  public PendingLogits forward(List<Slice> batch) {
    assertThat(unfinished).isEmpty();
    return queue("forward", batch, () -> batch);
  }

  @Override
  public void readLogits(int row, float[] target) {
    model.readLogits(row, target);
  }

  @Override
  public KvLayout layout() {
    return model.layout();
  }

  @Override
  public List<KvRegion> regions() {
    return model.regions();
  }

  @Override
  public void close() {}
}
