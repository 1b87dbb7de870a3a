package dev.baton.model.hub;

import dev.baton.model.LoadFormat;
import dev.baton.model.ModelException;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns what a user gave as the model into a folder. Many processes may do so at once. */
public final class Hub {
  /** What is served if no model is named. */
  public static final String DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

  private static final Logger LOG = LoggerFactory.getLogger(Hub.class);

  /** Which of a model's files the caller will read. */
  public enum Files {
    ALL,
    WITHOUT_WEIGHTS,
    /** All of a whole model, or the config and the weights of an EAGLE-3 head. */
    DRAFTER,
    DRAFTER_WITHOUT_WEIGHTS;

    public static Files ofModel(LoadFormat format) {
      return format.isDummy() ? WITHOUT_WEIGHTS : ALL;
    }

    public static Files ofDrafter(LoadFormat format) {
      return format.isDummy() ? DRAFTER_WITHOUT_WEIGHTS : DRAFTER;
    }

    boolean hasWeights() {
      return this == ALL || this == DRAFTER;
    }

    boolean mayBeHead() {
      return this == DRAFTER || this == DRAFTER_WITHOUT_WEIGHTS;
    }
  }

  /** Hears of a download in bytes. {@code done} equals {@code total} once, when it is verified. */
  @FunctionalInterface
  public interface Progress {
    void update(String file, long done, long total);
  }

  private final HubSettings settings;
  private final Backoff.Sleeper sleeper;

  Hub(HubSettings settings, Backoff.Sleeper sleeper) {
    this.sleeper = sleeper;
    this.settings = settings;
  }

  /** Reads huggingface_hub's variables and the usual ones for proxies. */
  public static Hub fromEnvironment(Map<String, String> environment) {
    return new Hub(new HubSettings(environment), Thread::sleep);
  }

  /**
   * A folder stands for itself, whatever the revision. A hub id gives its snapshot in the cache,
   * once what is missing has been fetched. Throws {@link ModelException}.
   */
  public Path resolve(String idOrFolder, String revision, Files files, Progress progress) {
    return switch (ModelSource.parse(idOrFolder, revision, settings.userHome())) {
      case ModelSource.Folder folder -> folder.path();
      case ModelSource.Repository repository -> snapshot(repository, files, progress);
    };
  }

  private Path snapshot(ModelSource.Repository repository, Files files, Progress progress) {
    RepositoryCache cache = new RepositoryCache(settings.cache(), repository.id());
    if (settings.offline()) {
      return SnapshotFetch.cached(cache, repository, files)
          .orElseThrow(() ->
              new ModelException(
                  "HF_HUB_OFFLINE is set, and %s is neither a folder nor wholly in the cache at %s"
                      .formatted(repository, settings.cache())));
    }
    try {
      return SnapshotFetch.run(
          new HubClient(settings, repository, sleeper), cache, files, progress);
    } catch (IOException e) {
      String reason =
          e instanceof HubFailure
              ? String.valueOf(e.getMessage())
              : "Cannot fetch %s from %s into %s: %s"
                  .formatted(repository, settings.endpoint(), settings.cache(), e);
      Path snapshot =
          SnapshotFetch.cached(cache, repository, files)
              .orElseThrow(() -> new ModelException(reason, e));
      LOG.warn("{}. Using the cached copy in {}", reason, snapshot);
      return snapshot;
    }
  }
}
