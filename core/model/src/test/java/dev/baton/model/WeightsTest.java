package dev.baton.model;

import static dev.baton.model.WeightFiles.INDEX;
import static dev.baton.model.WeightFiles.WHOLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.foreign.ValueLayout;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WeightsTest {
  private static final String EMBEDDING = "model.embed_tokens.weight";
  private static final String HEAD = "lm_head.weight";
  private static final String SHARD = "model-00002-of-00003.safetensors";

  @TempDir Path scratch;

  @Test
  void aTensorHoldsTheBytesStoredUnderItsName() throws IOException {
    TinyModel model = TinyModel.copy("qwen3", scratch);
    StoredTensors stored = model.tensors(WHOLE);
    try (Weights weights = model.open().mapWeights()) {
      weights.loadInto((bytes, arena) -> arena.allocate(bytes, 64));
      Tensor key = weights.model().attentions().toList().get(1).key().weight();
      assertThat(List.of(key.type(), key.rows(), key.columns()))
          .isEqualTo(List.of(DType.BF16, 128, 96));
      assertThat(key.data().toArray(ValueLayout.JAVA_BYTE))
          .isEqualTo(stored.byName.get("model.layers.1.self_attn.k_proj.weight").data());
      assertThat(weights.bytes())
          .isEqualTo(stored.byName.values().stream().mapToLong(entry -> entry.data().length).sum());
    }
  }

  @ParameterizedTest
  @MethodSource("dev.baton.model.TinyModel#names")
  void theSameFilesAtAnotherPathHaveTheSameDigest(String name) throws IOException {
    assertThat(TinyModel.copy(name, scratch).digest())
        .isEqualTo(new TinyModel(TinyModel.original(name)).digest());
  }

  @ParameterizedTest
  @ValueSource(strings = {"qwen2", "qwen3", "granitemoe"})
  void oneChangedBitInAnyTensorChangesTheDigest(String name) throws IOException {
    TinyModel model = TinyModel.copy(name, scratch);
    StoredTensors stored = name.equals("qwen2") ? merged(model) : model.tensors(WHOLE);
    Set<String> digests = new HashSet<>(Set.of(model.digest()));
    for (StoredTensors.Entry entry : stored.byName.values()) {
      entry.data()[entry.data().length - 1] ^= 1;
      stored.save(model.file(WHOLE));
      digests.add(model.digest());
    }
    assertThat(digests).hasSize(stored.byName.size() + 1);
  }

  @Test
  void aModelIsTheSameWholeOrSharded() throws IOException {
    TinyModel model = TinyModel.copy("qwen2", scratch);
    String sharded = model.digest();
    merged(model).save(model.file(WHOLE));
    Files.delete(model.file(SHARD));
    assertThat(model.digest()).as("beside a stale index").isEqualTo(sharded);
    Files.delete(model.file(INDEX));
    assertThat(model.digest()).isEqualTo(sharded);
  }

  @ParameterizedTest
  @ValueSource(strings = {"llama2", "qwen2"})
  void strayWeightFilesAreIgnored(String name) throws IOException {
    TinyModel model = TinyModel.copy(name, scratch);
    String clean = model.digest();
    for (String stray : List.of("consolidated.safetensors", "model-00001-of-00002.safetensors")) {
      Files.copy(TinyModel.original("qwen3").resolve(WHOLE), model.file(stray));
    }
    assertThat(model.digest()).isEqualTo(clean);
  }

  @Test
  void tiedEmbeddingsAreTheSameUnderEitherNameOrBoth() throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    String underEmbedding = model.digest();
    StoredTensors stored = model.tensors(WHOLE);
    stored.byName.put(HEAD, stored.byName.get(EMBEDDING));
    stored.save(model.file(WHOLE));
    assertThat(model.digest()).isEqualTo(underEmbedding);
    stored.byName.remove(EMBEDDING);
    stored.save(model.file(WHOLE));
    assertThat(model.digest()).isEqualTo(underEmbedding);
  }

  @Test
  void aHeadOfItsOwnIsKeptThoughTheConfigSaysTied() throws IOException {
    TinyModel model = TinyModel.copy("llama2", scratch);
    String untied = model.digest();
    assertThat(model.set("config.json", "'tie_word_embeddings': true").digest()).isEqualTo(untied);
  }

  @ParameterizedTest
  @CsvSource({
    "granite, residual_multiplier",
    "granite, logits_scaling",
    "granite, embedding_multiplier",
    "granite, attention_multiplier",
    "granitemoe, num_experts_per_tok",
    "mistral, sliding_window",
    "llama3, rms_norm_eps"
  })
  void aChangedSettingChangesTheDigest(String name, String key) throws IOException {
    TinyModel model = TinyModel.copy(name, scratch);
    String before = model.digest();

    assertThat(model.edit("config.json", json -> json.put(key, 5)).digest()).isNotEqualTo(before);
  }

  @Test
  void anotherRopeIsToldApartFromTheDigest() throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    String digest = model.digest();
    String rope = model.open().config().rope();
    model.set("config.json", "'rope_scaling': {'type': 'linear', 'factor': 2}");

    assertThat(model.digest()).isEqualTo(digest);
    assertThat(model.open().config().rope()).isNotEqualTo(rope);
  }

  @Test
  void aTensorThatNothingClaimsStopsStartUpUnlessItIsATableOfRope() throws IOException {
    TinyModel model = TinyModel.copy("llama3", scratch);
    String clean = model.digest();
    StoredTensors stored = model.tensors(WHOLE);
    StoredTensors.Entry vector = stored.byName.get("model.norm.weight");
    stored.byName.put("model.layers.0.self_attn.rotary_emb.inv_freq", vector);
    stored.save(model.file(WHOLE));
    assertThat(model.digest()).isEqualTo(clean);

    stored.byName.put("model.layers.1.self_attn.o_proj.bias", vector);
    stored.save(model.file(WHOLE));
    assertRefused(model, "model.layers.1.self_attn.o_proj.bias", "no part of the model");
  }

  @Test
  void aModelBesideAVisionTowerIsTheSameUnderEitherPrefix() throws IOException {
    TinyModel model = TinyModel.copy("gemma3", scratch);
    String published = model.digest();
    StoredTensors renamed = new StoredTensors();
    model
        .tensors(WHOLE)
        .byName
        .forEach((name, entry) ->
            renamed.byName.put(
                "model." + name.replace("language_model.model.", "language_model."), entry));
    renamed.save(model.file(WHOLE));

    assertThat(model.digest()).isEqualTo(published);
  }

  @Test
  void aTokenReadsOnlyTheExpertsThatItChooses() throws IOException {
    TinyModel model = TinyModel.copy("granitemoe", scratch);
    long experts =
        model.tensors(WHOLE).byName.entrySet().stream()
            .filter(entry -> entry.getKey().contains("put_linear"))
            .mapToLong(entry -> entry.getValue().data().length)
            .sum();
    model.set("config.json", "'num_experts_per_tok': 1");
    int count = JsonFile.read(model.file("config.json")).count("num_local_experts");

    try (Weights weights = model.open().mapWeights()) {
      assertThat(weights.bytesPerToken()).isEqualTo(weights.bytes() - experts + experts / count);
    }
  }

  @Test
  void aMissingShardIsNamed() throws IOException {
    TinyModel model = TinyModel.copy("qwen2", scratch);
    Files.delete(model.file(SHARD));
    assertRefused(model, SHARD + " is missing");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 7, 100, 182_599})
  void aShortShardIsNamed(int length) throws IOException {
    TinyModel model = TinyModel.copy("qwen2", scratch);
    Files.write(model.file(SHARD), Arrays.copyOf(Files.readAllBytes(model.file(SHARD)), length));
    assertRefused(model, SHARD, "cut short");
  }

  @Test
  void aCloneWithoutLfsIsToldToPull() throws IOException {
    TinyModel model = TinyModel.copy("llama2", scratch);
    Files.writeString(model.file(WHOLE), "version https://git-lfs.github.com/spec/v1\n");
    assertRefused(model, WHOLE, "git lfs pull");
  }

  @Test
  void weightsInAnotherFormatAreRefused() throws IOException {
    TinyModel model = TinyModel.copy("llama2", scratch);
    Files.move(model.file(WHOLE), model.file("pytorch_model.bin"));
    assertRefused(model, WHOLE, ".bin");
  }

  @Test
  void aQuantizedTensorIsNamedWithItsType() throws IOException {
    TinyModel model = TinyModel.copy("llama2", scratch);
    StoredTensors stored = model.tensors(WHOLE);
    stored.byName.get(HEAD).header().put("dtype", "F8_E4M3");
    stored.save(model.file(WHOLE));
    assertRefused(model, HEAD, "F8_E4M3");
  }

  @Test
  void weightsThatDoNotFitTheConfigAreNamed() throws IOException {
    assertRefused(
        TinyModel.copy("llama2", scratch).set("config.json", "'vocab_size': 401"),
        EMBEDDING,
        "[400, 128]",
        "[401, 128]");
    assertRefused(
        TinyModel.copy("llama3", scratch).set("config.json", "'tie_word_embeddings': false"), HEAD);
  }

  private static StoredTensors merged(TinyModel model) throws IOException {
    StoredTensors all = new StoredTensors();
    for (String shard : Set.copyOf(WeightFiles.shards(model.path()).values())) {
      all.byName.putAll(model.tensors(shard).byName);
    }
    return all;
  }

  private static void assertRefused(TinyModel model, String... words) {
    assertThatThrownBy(model::digest)
        .isInstanceOf(ModelException.class)
        .hasMessageContainingAll(words);
  }
}
