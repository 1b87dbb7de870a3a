package dev.baton.node;

import dev.baton.device.Device;
import dev.baton.engine.Backends;
import dev.baton.engine.DrafterChoice;
import dev.baton.engine.EngineLimits;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.engine.backend.KvRegion;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.stage.Placement;
import dev.baton.model.FolderStamp;
import dev.baton.model.LoadFormat;
import dev.baton.model.ModelConfig;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.hub.Hub;
import dev.baton.protocol.Fingerprint;
import dev.baton.protocol.Wire;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A model and its drafter on their devices, with the pool allocated. Nothing closes them. */
record LoadedModel(
    ModelFolder folder,
    List<Device> devices,
    String deviceNames,
    Backend backend,
    Optional<DrafterChoice> drafter,
    @Nullable Speculation speculation,
    Fingerprint fingerprint,
    EngineLimits limits) {
  private static final Logger LOG = LoggerFactory.getLogger(LoadedModel.class);

  /** Beyond this a queue only adds delay, and other nodes or a 429 serve the client better. */
  private static final int MAX_JOBS = 1024;

  /** 32 MiB of the heap. */
  private static final long MAX_WAITING_TOKENS = 8 << 20;

  private static final Duration MAX_WAIT = Duration.ofMinutes(2);

  /** Downloads what is missing. */
  static LoadedModel load(NodeSettings settings) {
    List<Device> opened = settings.openDevices(); // a missing driver shows before a long download
    LoadFormat format = settings.loadFormat();
    if (format.isDummy()) {
      LOG.warn(LoadFormat.DUMMY_WARNING);
    }
    Hub hub = Hub.fromEnvironment(System.getenv());
    Path path =
        hub.resolve(
            settings.model(),
            settings.revision(),
            Hub.Files.ofModel(format),
            LoadedModel::logDownload);
    FolderStamp files = FolderStamp.of(path);
    ModelFolder folder = ModelFolder.open(path, format);
    folder.requireTokenizer();
    Optional<DrafterChoice> drafter =
        DrafterChoice.of(settings.speculate(), folder, hub, LoadedModel::logDownload);
    ModelConfig config = folder.config();
    List<Placement> stages = settings.stages(opened, config.layers());
    Device device = stages.getFirst().device();
    List<Device> devices = Placement.devices(stages);
    String deviceNames = devices.stream().map(Device::name).collect(Collectors.joining(" + "));
    BackendSettings bounds = settings.backend(device, config.maxPositions());
    Weights weights = folder.mapWeights();
    BackendSettings roomy =
        drafter.map(one -> one.makeRoom(bounds, weights, stages.getFirst())).orElse(bounds);
    Backend backend = Backends.open(weights, stages, roomy);
    Speculation speculation =
        drafter.map(one -> one.open(backend, weights, device, bounds)).orElse(null);
    Fingerprint fingerprint = fingerprintOf(folder, weights, backend.layout(), speculation);
    files.requireUnchanged(); // Nothing reads them from here on.
    backend.warmUp();
    if (speculation != null) {
      speculation.drafter().warmUp();
    }
    warnOfFewWindows(backend.layout(), bounds);
    List<KvRegion> drafterRegions =
        speculation == null ? List.of() : speculation.drafter().regions();
    return new LoadedModel(
        folder,
        devices,
        deviceNames,
        backend,
        drafter,
        speculation,
        fingerprint,
        limitsOf(settings, config, bounds, backend.layout().with(drafterRegions)));
  }

  private static Fingerprint fingerprintOf(
      ModelFolder folder, Weights weights, KvLayout layout, @Nullable Speculation speculation) {
    return new Fingerprint(
        Wire.VERSION,
        weights.digest(),
        folder.tokenizerDigest(),
        folder.config().rope(),
        layout.type(),
        layout.blockSize(),
        speculation == null ? null : speculation.drafter().fingerprint());
  }

  private static EngineLimits limitsOf(
      NodeSettings settings, ModelConfig config, BackendSettings bounds, KvLayout layout) {
    return new EngineLimits(
        config.vocabSize(),
        bounds.maxBatchTokens(),
        bounds.maxSequences(),
        settings.maxModelLen() != null ? settings.maxModelLen() : longestThatFits(config, layout),
        MAX_JOBS,
        MAX_WAITING_TOKENS,
        MAX_WAIT);
  }

  private static int longestThatFits(ModelConfig config, KvLayout layout) {
    int capacity = layout.longestSequence();
    if (capacity < config.maxPositions()) {
      LOG.warn(
          "The KV pool limits a request to {} of the model's {} tokens; --kv-blocks raises that",
          capacity,
          config.maxPositions());
    }
    return Math.min(capacity, config.maxPositions());
  }

  private static void warnOfFewWindows(KvLayout layout, BackendSettings bounds) {
    int windows = layout.fullWindows(bounds.maxModelLength()).orElse(Integer.MAX_VALUE);
    if (!bounds.batchFirst() && windows < bounds.maxSequences()) {
      LOG.warn(
          "The windowed KV pool holds only {} sequences that fill their window, so that one of {} tokens fits; a lower --max-model-len gives it more",
          windows,
          bounds.maxModelLength());
    }
  }

  private static void logDownload(String file, long done, long total) {
    if (done == total) {
      LOG.info("Downloaded {}", file);
    }
  }
}
