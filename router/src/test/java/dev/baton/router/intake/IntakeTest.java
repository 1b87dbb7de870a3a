package dev.baton.router.intake;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.baton.router.memory.Room;
import dev.baton.router.memory.Shares;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Mono;

class IntakeTest {
  private final Intake intake = new Intake();
  private final Semaphore begun = new Semaphore(0);
  private final Semaphore interrupted = new Semaphore(0);

  @AfterEach
  void close() {
    intake.close();
  }

  private CompletableFuture<Void> process(
      String json, Function<Lane, String> work, long heapBytes, Mono<Void> use) {
    Body body = new Body(Unpooled.wrappedBuffer(json.getBytes(UTF_8)), new Room(1, "").open());
    return intake
        .process(body, new Intake.Work<>((_, lane) -> work.apply(lane), _ -> heapBytes), _ -> use)
        .toFuture();
  }

  private CompletableFuture<Void> process(String json, Function<Lane, String> work) {
    return process(json, work, 0, Mono.empty());
  }

  private String hold(CountDownLatch latch) {
    begun.release();
    try {
      latch.await();
    } catch (InterruptedException _) {
      interrupted.release();
    }
    return "";
  }

  private static Function<Lane, String> in(Lane wanted, Function<Lane, String> work) {
    return lane -> {
      if (lane != wanted) {
        throw new Lane.Change(wanted, 0);
      }
      return work.apply(lane);
    };
  }

  @ParameterizedTest
  @EnumSource(names = {"LONG", "LARGE_SCHEMA", "COSTLY_SCHEMA", "HUGE"})
  void shortRequestsAndCheapSchemasDoNotWaitForAFullLane(Lane full) throws Exception {
    for (int i = 0; i < 16; i++) {
      var _ = process("{}", in(full, _ -> hold(new CountDownLatch(1))));
    }
    begun.acquire(full.threads());

    process("{}", Lane::name).get();
    process("{}", in(Lane.SCHEMA, Lane::name)).get();
  }

  @Test
  void aSmallBodyThatIsCostlyToRenderIsNotShort() throws Exception {
    List<Lane> lanes = new CopyOnWriteArrayList<>();
    String deep = "{\"a\":" + "[".repeat(60) + "{},".repeat(100) + "{}" + "]".repeat(60) + "}";
    String many = "{\"messages\":[" + "{\"role\":\"user\",\"content\":\"\"},".repeat(500) + "{}]}";
    for (String json : List.of(deep, many)) {
      process(json, lane -> String.valueOf(lanes.add(lane))).get();
    }

    assertThat(lanes).containsExactly(Lane.LONG, Lane.LONG);
  }

  @Test
  void theWorkOfAClientThatLeavesIsInterruptedOrNeverBegun() throws Exception {
    List<CompletableFuture<Void>> calls = new CopyOnWriteArrayList<>();
    for (int i = 0; i < Lane.SHORT.threads(); i++) {
      calls.add(process("{}", _ -> hold(new CountDownLatch(1))));
    }
    begun.acquire(calls.size());
    process("{}", _ -> hold(new CountDownLatch(1))).cancel(false);

    calls.forEach(call -> call.cancel(false));

    interrupted.acquire(calls.size());
    process("{}", Lane::name).get();
    assertThat(begun.availablePermits()).isZero();
  }

  @Test
  void aResultThatDoesNotFitIsMadeAgainOnceThereIsRoomAndShortOnesPassIt() throws Exception {
    long half = Shares.REQUESTS / 2;
    CompletableFuture<Void> first =
        process("{}", Lane::name, half, Mono.<Void>never().doOnSubscribe(_ -> begun.release()));
    begun.acquire();
    List<Lane> lanes = new CopyOnWriteArrayList<>();
    CompletableFuture<Void> second =
        process("{}", lane -> String.valueOf(lanes.add(lane)), half, Mono.empty());
    await().until(IntakeTest::someoneWaitsForMemory);
    process("{}", Lane::name).get();
    assertThat(second).isNotDone();

    first.cancel(false);

    second.get();
    assertThat(lanes).containsExactly(Lane.SHORT, Lane.HUGE);
  }

  private static boolean someoneWaitsForMemory() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().startsWith("intake-huge"))
        .anyMatch(thread -> thread.getState() == Thread.State.TIMED_WAITING);
  }
}
