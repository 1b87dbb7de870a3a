package dev.baton.router.pool;

import dev.baton.model.FolderStamp;
import dev.baton.model.LoadFormat;
import dev.baton.model.ModelFolder;
import dev.baton.model.hub.Hub;
import dev.baton.protocol.ModelIdentity;
import dev.baton.router.memory.Shares;
import dev.baton.router.prompt.ServedModel;
import dev.baton.router.request.Limits;
import dev.baton.router.request.SamplingDefaults;
import dev.baton.text.ChatTemplate;
import java.nio.file.Path;
import java.util.Collection;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What a router loads of the model of a pool of Baton's nodes: all but the weights. */
public record PoolModel(ServedModel served, ModelIdentity identity, String tokenizerDigest) {
  private static final Logger log = LoggerFactory.getLogger(PoolModel.class);

  /** Measured with Granite 4.0's 100,000 tokens. The tokenizer itself lies outside the heap. */
  private static final int HEAP_BYTES_PER_TOKEN = 70;

  /** Requests' shares of the heap count on the rest being free. */
  public static void warnIfCrowded(Collection<PoolModel> models) {
    long tokens = models.stream().mapToLong(model -> model.served.vocabulary().size()).sum();
    if (tokens * HEAP_BYTES_PER_TOKEN > Shares.VOCABULARIES) {
      long heap =
          Runtime.getRuntime().maxMemory() / Shares.VOCABULARIES * tokens * HEAP_BYTES_PER_TOKEN;
      log.warn(
          "the vocabularies of {} models leave too little heap for a full load; set BATON_ROUTER_JAVA_OPTS=-Xmx{}m",
          models.size(),
          Math.ceilDiv(heap, 64 << 20) * 64 + 64);
    }
  }

  /** Downloads what is missing. */
  public static PoolModel load(PoolSettings pool, Limits limits) {
    Path path =
        Hub.fromEnvironment(System.getenv())
            .resolve(pool.model(), pool.revision(), Hub.Files.WITHOUT_WEIGHTS, (_, _, _) -> {});
    FolderStamp files = FolderStamp.of(path);
    ModelFolder folder = ModelFolder.open(path);
    ModelIdentity identity =
        ModelIdentity.of(path, folder.config().shape())
            .withDummyWeights(pool.loadFormat().isDummy())
            .servedAs(pool.servedModelName());
    log.info("loading the tokenizer of {}", identity.name());
    if (identity.dummy()) {
      log.warn(LoadFormat.DUMMY_WARNING);
    }
    SamplingDefaults defaults = SamplingDefaults.read(pool.generationConfig(), path);
    Optional<ChatTemplate> template =
        pool.chatTemplate().isBlank()
            ? ChatTemplate.of(folder)
            : Optional.of(ChatTemplate.read(folder, Path.of(pool.chatTemplate())));
    template.ifPresent(found -> log.info(found.summary()));
    ServedModel served =
        new ServedModel(pool.servedModelName(), limits, folder, defaults, template);
    PoolModel model = new PoolModel(served, identity, folder.tokenizerDigest());
    files.requireUnchanged();
    return model;
  }
}
