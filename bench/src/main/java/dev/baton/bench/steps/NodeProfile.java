package dev.baton.bench.steps;

import dev.baton.bench.Report;
import dev.baton.device.DeviceKind;
import dev.baton.engine.backend.KvGroup;
import dev.baton.engine.backend.KvLayout;
import dev.baton.protocol.cost.ChunkOverhead;
import dev.baton.protocol.cost.Curve;
import dev.baton.protocol.cost.StepTimes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * One node of a model on a device: its default sizes and its step times. This is the file that
 * {@code baton bench engine} saves and {@code baton plan} reads.
 *
 * @param version of the file's format
 */
public record NodeProfile(int version, Subject subject, Sizes sizes, StepTimes times) {
  static final int VERSION = 1;

  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .enable(DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
          .enable(SerializationFeature.INDENT_OUTPUT)
          .disable(MapperFeature.SORT_PROPERTIES_ALPHABETICALLY)
          .build();

  /**
   * What was measured.
   *
   * @param threads matters only on the CPU
   */
  public record Subject(
      String model, String revision, DeviceKind device, String deviceName, int threads) {
    public String describe() {
      return "%s on %s%s"
          .formatted(model, deviceName, device == DeviceKind.CPU ? ", threads: " + threads : "");
    }
  }

  /**
   * What a node is given or takes, in the meaning of its flags.
   *
   * @param maxModelLen the model's own limit, whatever the pool holds
   * @param blockBytes of one block in every cache group
   * @param windows the groups that have one. The rest of {@code blockBytes} is a full group's
   */
  public record Sizes(
      int maxModelLen,
      int blockSize,
      long blockBytes,
      List<Window> windows,
      int kvBlocks,
      int maxNumSeqs,
      int maxNumBatchedTokens) {
    /** Each block of each simulated node takes room on the heap. */
    private static final int MOST = 1 << 20;

    public Sizes {
      if (maxModelLen < 1 || blockSize < 1 || blockBytes < 1) {
        throw new IllegalArgumentException(
            "maxModelLen, blockSize and blockBytes must be at least 1");
      }
      windows = List.copyOf(windows);
      if (Window.blockBytes(windows) > blockBytes) {
        throw new IllegalArgumentException("the windows' blockBytes must be a part of the whole");
      }
      requireCount("--kv-blocks", kvBlocks);
      requireCount("--max-num-seqs", maxNumSeqs);
      requireCount("--max-num-batched-tokens", maxNumBatchedTokens);
    }

    private static void requireCount(String flag, int count) {
      if (count < 1 || count > MOST) {
        throw new IllegalArgumentException("%s must be from 1 to %d".formatted(flag, MOST));
      }
    }

    /** Unsized, in a node's order. */
    public List<KvGroup> groups() {
      long fullBytes = blockBytes - Window.blockBytes(windows);
      return Stream.concat(
              fullBytes > 0 ? Stream.of(KvGroup.unsized(null, fullBytes)) : Stream.empty(),
              windows.stream().map(one -> KvGroup.unsized(one.tokens(), one.blockBytes())))
          .toList();
    }

    /** The most tokens in a prompt and its answer. The first group's pool is what bounds them. */
    public int longestRequest() {
      List<KvGroup> first = List.of(groups().getFirst().withBlocks(kvBlocks));
      return Math.min(maxModelLen, new KvLayout("", blockSize, first).longestSequence());
    }
  }

  /** A cache group whose layers see only the last so many tokens. */
  public record Window(int tokens, long blockBytes) {
    public Window {
      if (tokens < 1 || blockBytes < 1) {
        throw new IllegalArgumentException("a window's tokens and blockBytes must be at least 1");
      }
    }

    static List<Window> allOf(KvLayout layout) {
      return layout.groups().stream()
          .flatMap(group ->
              Stream.ofNullable(group.window())
                  .map(tokens -> new Window(tokens, group.blockBytes())))
          .toList();
    }

    private static long blockBytes(List<Window> windows) {
      return windows.stream().mapToLong(Window::blockBytes).sum();
    }
  }

  /** The same device, with the sizes that are given in place of its defaults. */
  public NodeProfile with(
      @Nullable Integer kvBlocks, @Nullable Integer sequences, @Nullable Integer batchTokens) {
    Sizes given =
        new Sizes(
            sizes.maxModelLen(),
            sizes.blockSize(),
            sizes.blockBytes(),
            sizes.windows(),
            Objects.requireNonNullElse(kvBlocks, sizes.kvBlocks()),
            Objects.requireNonNullElse(sequences, sizes.maxNumSeqs()),
            Objects.requireNonNullElse(batchTokens, sizes.maxNumBatchedTokens()));
    return new NodeProfile(version, subject, given, times);
  }

  /** The same shape, in a model that takes requests of this length. */
  public NodeProfile withMaxModelLen(int tokens) {
    Sizes given =
        new Sizes(
            tokens,
            sizes.blockSize(),
            sizes.blockBytes(),
            sizes.windows(),
            sizes.kvBlocks(),
            sizes.maxNumSeqs(),
            sizes.maxNumBatchedTokens());
    return new NodeProfile(version, subject, given, times);
  }

  public static NodeProfile read(Path file) throws IOException {
    String cure = "; make one with: baton bench engine --save-step-times FILE";
    if (!Files.exists(file) || Files.isDirectory(file)) {
      throw new IOException("there is no file " + file + cure);
    }
    try (InputStream bytes = Files.newInputStream(file)) {
      JsonNode json = JSON.readTree(bytes);
      if (!json.path("version").isInt()) {
        throw new IOException(file + " holds no step times" + cure);
      }
      if (json.path("version").intValue() != VERSION) {
        throw new IOException(
            "%s has version %s, and this Baton reads version %d%s"
                .formatted(file, json.path("version"), VERSION, cure));
      }
      if (json.path("sizes") instanceof ObjectNode sizes && !sizes.has("windows")) {
        sizes.putArray("windows"); // optional
      }
      if (json.path("times") instanceof ObjectNode times && !times.has("chunkOverhead")) {
        times.set("chunkOverhead", JSON.valueToTree(ChunkOverhead.NONE)); // optional
      }
      return JSON.treeToValue(json, NodeProfile.class);
    } catch (JacksonException e) {
      String reason =
          e.getCause() instanceof IllegalArgumentException refusal
              ? refusal.getMessage()
              : e.getOriginalMessage();
      throw new IOException("%s holds no valid step times (%s)%s".formatted(file, reason, cure), e);
    }
  }

  public void write(Path file) throws IOException {
    Files.writeString(file, JSON.writeValueAsString(this) + "\n");
  }

  /** Every point of every curve. */
  public Report report() {
    return new Report(
        "Step times: " + subject.describe(),
        Stream.of(
                rows("decode pass, batch %,.0f", times.decodePass(), 1, "ms"),
                rows("prompt pass, chunk of %,.0f", times.promptPass(), 1, "ms"),
                rows(
                    "attention of a decoding sequence of %,.0f",
                    times.decodeAttention(), 1000, "us"),
                rows("attention of a prompt's token at %,.0f", times.promptAttention(), 1000, "us"))
            .flatMap(Function.identity())
            .toList());
  }

  private static Stream<Report.Row> rows(String name, Curve curve, int perMilli, String unit) {
    return curve.points().stream()
        .filter(point -> point.tokens() > 0)
        .map(point ->
            new Report.Row(
                String.format(Locale.ROOT, name, point.tokens()),
                point.millis() * perMilli,
                unit,
                ""));
  }
}
