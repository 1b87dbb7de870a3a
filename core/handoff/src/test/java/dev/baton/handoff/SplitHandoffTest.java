package dev.baton.handoff;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.stage.Split;
import dev.baton.handoff.Pair.Answer;
import dev.baton.handoff.region.JoinedTransfer;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.protocol.AttemptId;
import dev.baton.protocol.DecodeOrder;
import dev.baton.protocol.Generation;
import dev.baton.protocol.GenerationEvent;
import dev.baton.protocol.LinkStatus;
import dev.baton.protocol.Role;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Transfer;
import dev.baton.transfer.TransferPath;
import dev.baton.transfer.TransferSettings;
import java.net.InetAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Nodes that split an eight-layer model differently, over real transfers. */
class SplitHandoffTest {
  private static final ModelFolder MODEL =
      ModelFolder.open(Path.of(System.getProperty("baton.root"), "testdata/drafters/model"));

  private static final Weights WEIGHTS = MODEL.mapWeights();

  /** Some have a boundary in common, and some a stage that spans all three of another's. */
  private static final List<String> SPLITS = List.of("8", "4,4", "7,1", "3,3,2", "1,3,4");

  private static final int PROMPT_LENGTH = 53;
  private static final Generation REQUEST = Pair.generation(Pair.prompt(1, PROMPT_LENGTH), 8);
  private static final TransferSettings USUAL =
      TransferSettings.on(InetAddress.getLoopbackAddress());
  private static final TransferSettings SOCKET = USUAL.withProvider(Provider.SOCKET);
  private static List<GenerationEvent> reference;

  private final List<Transfer> transfers = new ArrayList<>();
  private Pair pair;

  @BeforeAll
  static void askOneStageAlone() {
    try (TestNode alone = node("8", InstantSource.system())) {
      reference = Pair.runLocally(alone, REQUEST);
    }
    assertThat(reference).hasSize(8);
  }

  @AfterEach
  void close() {
    transfers.forEach(Transfer::close);
    pair.close();
  }

  static List<Arguments> pairings() {
    return SPLITS.stream().flatMap(p -> SPLITS.stream().map(d -> Arguments.of(p, d))).toList();
  }

  @ParameterizedTest
  @MethodSource("pairings")
  void everyPairingAnswersAsOneStageDoes(String prefill, String decode) {
    open(Role.PREFILL, prefill, decode, SOCKET);
    // So that the two pools number the blocks differently, and the first need not move.
    Pair.runLocally(pair.decode, Pair.generation(Pair.prompt(2, 20), 1));
    Pair.runLocally(pair.decode, Pair.generation(Arrays.copyOf(REQUEST.tokens(), 20), 1));

    assertThat(finish(pair.submit(REQUEST))).isEqualTo(reference);
    assertThat(link().bytes()).isEqualTo(3 * pair.decode.engine.layout().blockBytes());
    pair.assertClean();
  }

  @ParameterizedTest
  @EnumSource(names = {"MAPPED", "STAGED"})
  @EnabledOnOs(OS.LINUX)
  void checksumsHoldAcrossSplits(TransferPath path) {
    open(Role.PREFILL, "3,3,2", "4,4", USUAL.withPath(path).withChecksums(true));

    assertThat(finish(pair.submit(REQUEST))).isEqualTo(reference);
    assertThat(link().path()).isEqualTo(path.toString());
    assertThat(link().checksumFailures()).isZero();
  }

  @Test
  void aDrainMovesAStreamToANodeWithAnotherSplit() {
    open(Role.DECODE, "1,3,4", "7,1", SOCKET);
    Answer first =
        Pair.submit(pair.lending.puller(), new DecodeOrder(Pair.PREFILL.id(), REQUEST, null));
    while (first.tokens().size() < 3) {
      assertThat(pair.step()).isTrue();
    }
    pair.lending.drain();
    pair.lending.puller().requestYield(REQUEST.attempt());
    IntStream said = finish(first).stream().mapToInt(token -> ((GenerationEvent.Token) token).id());
    Generation rest =
        REQUEST.resume(
            new AttemptId("test", 1),
            IntStream.concat(Arrays.stream(REQUEST.tokens()), said).toArray());

    Answer second = pair.submit(new DecodeOrder("d", rest, Pair.PREFILL, false, REQUEST.attempt()));

    assertThat(finish(second)).isEqualTo(reference.subList(3, 8));
    assertThat(pair.borrowing.status().promptTokensComputed()).isZero();
  }

  /** Layers 2 and 5 are full, so some of these stages have no layer of one group. */
  @ParameterizedTest
  @CsvSource(
      delimiter = '>',
      value = {"6 > 2,1,3", "1,4,1 > 6", "2,4 > 4,2"})
  void onlyTheWindowOfAWindowedGroupCrosses(String prefill, String decode) {
    ModelFolder gemma = ModelFolder.open(MODEL.path().resolve("../../models/gemma3"));
    Weights weights = gemma.mapWeights();
    Generation request = Pair.generation(Pair.prompt(1, 6 * TestNode.BLOCK + 5), 8);
    open(
        Role.PREFILL,
        clock -> new TestNode(gemma.config(), weights, split(prefill), clock),
        clock -> new TestNode(gemma.config(), weights, split(decode), clock),
        SOCKET);

    assertThat(finish(pair.submit(request)))
        .isEqualTo(Pair.runLocally(pair.prefill, request.salted("cold")));

    List<KvGroup> groups = pair.decode.engine.layout().groups();
    assertThat(link().bytes())
        .isEqualTo(7 * groups.get(0).blockBytes() + 3 * groups.get(1).blockBytes());
    pair.assertClean();
  }

  private void open(Role lender, String lending, String borrowing, TransferSettings settings) {
    open(lender, clock -> node(lending, clock), clock -> node(borrowing, clock), settings);
  }

  private void open(
      Role lender,
      Function<InstantSource, TestNode> lending,
      Function<InstantSource, TestNode> borrowing,
      TransferSettings settings) {
    pair =
        new Pair(
            lender,
            Pair.FINGERPRINT,
            lending,
            borrowing,
            node -> {
              transfers.add(JoinedTransfer.open(node.engine.regions(), settings));
              return transfers.getLast();
            });
  }

  private static TestNode node(String split, InstantSource clock) {
    return new TestNode(MODEL.config(), WEIGHTS, split(split), clock);
  }

  private static Split split(String layers) {
    return Split.parse(layers.replaceAll("\\d", "0"), layers);
  }

  /** The copies end on the transfers' threads, which post to the mailboxes. */
  private List<GenerationEvent> finish(Answer answer) {
    Awaitility.await()
        .atMost(Duration.ofMinutes(1))
        .pollInterval(Duration.ofMillis(2))
        .pollInSameThread()
        .until(() -> {
          pair.settle();
          return answer.closed;
        });
    return answer.tokens();
  }

  private LinkStatus link() {

    return pair.puller.links().getFirst();
  }
}
