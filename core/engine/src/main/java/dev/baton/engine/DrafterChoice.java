package dev.baton.engine;

import dev.baton.device.Device;
import dev.baton.device.Gpu;
import dev.baton.engine.backend.Backend;
import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.cpu.CpuBackend;
import dev.baton.engine.cpu.CpuEagleHead;
import dev.baton.engine.draft.EagleDrafter;
import dev.baton.engine.draft.EagleHead;
import dev.baton.engine.draft.ModelDrafter;
import dev.baton.engine.draft.NgramDrafter;
import dev.baton.engine.draft.Speculation;
import dev.baton.engine.gpu.DrafterMemory;
import dev.baton.engine.gpu.GpuBackend;
import dev.baton.engine.gpu.GpuEagleHead;
import dev.baton.engine.stage.Placement;
import dev.baton.model.HeadConfig;
import dev.baton.model.HeadWeights;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.model.Weights;
import dev.baton.model.block.Experts;
import dev.baton.model.hub.Hub;
import java.nio.file.Path;
import java.util.Optional;
import java.util.OptionalInt;
import org.slf4j.LoggerFactory;

/** What {@code --speculate} names, checked against the model but not yet loaded. */
public sealed interface DrafterChoice {
  /**
   * Downloads what is missing.
   *
   * @param name "ngram", a hub id or a folder; blank for no drafter
   * @throws ModelException if it cannot draft for the model
   */
  static Optional<DrafterChoice> of(
      String name, ModelFolder model, Hub hub, Hub.Progress progress) {
    if (name.isBlank()) {
      return Optional.empty();
    }
    if (name.strip().equalsIgnoreCase(Ngram.NAME)) {
      return Optional.of(new Ngram());
    }
    try {
      Path folder = hub.resolve(name, "main", Hub.Files.ofDrafter(model.loadFormat()), progress);
      return Optional.of(
          HeadConfig.isIn(folder)
              ? new Head(folder, HeadConfig.read(folder, model.config()))
              : new SmallModel(ModelFolder.open(folder, model.loadFormat()), model));
    } catch (ModelException e) {
      throw new ModelException(
          "--speculate takes ngram, or a drafter's hub id or folder. " + e.getMessage(), e);
    }
  }

  /** What another process on this host is to be given, so that it has nothing to fetch. */
  String argument();

  /**
   * The settings for the model's back end, which leave room for guesses, and for the drafter beside
   * the first stage.
   */
  default BackendSettings makeRoom(BackendSettings settings, Weights weights, Placement first) {
    return settings.withMaxSequences(settings.maxSequences() + Speculation.EXTRA_SLICES);
  }

  /** Loads the drafter beside the model's back end. The caller closes it, before the back end. */
  Speculation open(Backend backend, Weights weights, Device device, BackendSettings settings);

  /**
   * On a CPU, rows 2 to 8 measure from 0.13 down to 0.06 each. On an H100, rows 2 to 5 of an 8B
   * model measure 0.012. With experts, a further row may also read experts that no other does.
   */
  private static double rowCost(Device device, Weights model) {
    double ownExperts = model.model().mixtures().mapToLong(Experts::chosenBytes).sum();
    return Math.max(device instanceof Gpu ? 0.012 : 0.1, ownExperts / model.bytesPerToken());
  }

  /** A step's time goes with the bytes of weights that it reads. */
  private static double guessCost(long drafterBytes, Weights model) {
    double greatest = 0.5; // any dearer, and the drafter that was asked for would never be used
    double share = (double) drafterBytes / model.bytesPerToken();
    if (share > greatest) {
      LoggerFactory.getLogger(DrafterChoice.class)
          .warn(
              "The drafter has {}% of the model's size, so --speculate will slow answers down",
              Math.round(100 * share));
    }
    return Math.min(share, greatest);
  }

  /** The request's own text. */
  record Ngram() implements DrafterChoice {
    private static final String NAME = "ngram";

    @Override
    public String argument() {
      return NAME;
    }

    @Override
    public Speculation open(
        Backend backend, Weights weights, Device device, BackendSettings settings) {
      return new Speculation(new NgramDrafter(), rowCost(device, weights), 0);
    }
  }

  /** An EAGLE-3 head, which reads the model's hidden states. */
  record Head(Path folder, HeadConfig config) implements DrafterChoice {
    @Override
    public String argument() {
      return folder.toAbsolutePath().toString();
    }

    @Override
    public BackendSettings makeRoom(BackendSettings settings, Weights weights, Placement first) {
      BackendSettings roomy = DrafterChoice.super.makeRoom(settings, weights, first);
      if (!(first.device() instanceof Gpu gpu)) {
        return roomy;
      }
      if (!first.layers().areLast()) {
        throw new ModelException(
            "on GPUs an EAGLE-3 head needs the whole model in one stage; give --devices one GPU, or --speculate ngram or a smaller model");
      }
      try (HeadWeights own = HeadWeights.load(folder, config, weights)) {
        return GpuEagleHead.memory(own, gpu, settings).leaveRoom(roomy, weights, first);
      }
    }

    @Override
    public Speculation open(
        Backend backend, Weights weights, Device device, BackendSettings settings) {
      HeadWeights own = HeadWeights.load(folder, config, weights);
      EagleHead head =
          backend instanceof GpuBackend onGpu
              ? new GpuEagleHead(own, onGpu, settings)
              : new CpuEagleHead(own, (CpuBackend) backend, device, settings);
      return new Speculation(
          new EagleDrafter(own, head),
          rowCost(device, weights),
          guessCost(own.bytesPerGuess(), weights));
    }
  }

  /** A whole model with the vocabulary of the one that it drafts for. */
  record SmallModel(ModelFolder folder, ModelFolder model) implements DrafterChoice {
    public SmallModel {
      OptionalInt id = folder.vocabulary().firstDifference(model.vocabulary());
      if (id.isPresent()) {
        throw new ModelException(
            "%s does not share the model's vocabulary: the two differ at token id %d"
                .formatted(folder.path(), id.getAsInt()));
      }
    }

    @Override
    public String argument() {
      return folder.path().toAbsolutePath().toString();
    }

    @Override
    public BackendSettings makeRoom(BackendSettings settings, Weights weights, Placement first) {
      BackendSettings roomy = DrafterChoice.super.makeRoom(settings, weights, first);
      if (!(first.device() instanceof Gpu)) {
        return roomy;
      }
      try (Weights own = folder.mapWeights()) {
        return DrafterMemory.ofModel(own, settings).leaveRoom(roomy, weights, first);
      }
    }

    @Override
    public Speculation open(
        Backend backend, Weights weights, Device device, BackendSettings settings) {
      Weights own = folder.mapWeights();
      Backend small = Backends.open(own, device, settings.withOneTable(backend.layout().blocks()));
      return new Speculation(
          new ModelDrafter(
              small, own, folder.config(), settings.maxBatchTokens(), model.config().vocabSize()),
          rowCost(device, weights),
          guessCost(own.bytesPerToken(), weights));
    }
  }
}
