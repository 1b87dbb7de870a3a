package dev.baton.model.hub;

import dev.baton.model.HeadConfig;
import dev.baton.model.ModelException;
import dev.baton.model.ModelFolder;
import dev.baton.model.WeightFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Brings the files that Baton reads, all from one commit, into the cache. */
final class SnapshotFetch {
  private static final String CONFIG = "config.json";
  private static final String TOKENIZER = "tokenizer.json";
  private static final List<String> OPTIONAL =
      List.of(
          "generation_config.json",
          "tokenizer_config.json",
          "special_tokens_map.json",
          "added_tokens.json",
          "chat_template.jinja",
          "chat_template.json",
          "additional_chat_templates/tool_use.jinja");

  private final HubClient client;
  private final RepositoryCache cache;
  private final String commit;
  private final Path snapshot;
  private final Hub.Progress progress;
  private final int retries;

  private SnapshotFetch(
      HubClient client,
      RepositoryCache cache,
      String commit,
      Hub.Files files,
      Hub.Progress progress) {
    this.client = client;
    this.cache = cache;
    this.commit = commit;
    this.progress = progress;
    snapshot = cache.snapshot(commit);
    retries = complete(snapshot, files) ? 0 : Backoff.RETRIES;
  }

  static Path run(HubClient client, RepositoryCache cache, Hub.Files files, Hub.Progress progress)
      throws IOException {
    ModelSource.Repository repository = client.repository();
    // As in huggingface_hub, a start that the cache can serve does not wait for the hub to recover.
    int retries = cached(cache, repository, files).isPresent() ? 0 : Backoff.RETRIES;
    String commit = repository.pinned() ? repository.revision() : currentCommit(client, retries);
    SnapshotFetch fetch = new SnapshotFetch(client, cache, commit, files, progress);
    fetch.require(CONFIG);
    if (!isHead(fetch.snapshot, files)) {
      fetch.description();
      if (files.hasWeights()) {
        fetch.weights();
      }
    } else if (files.hasWeights()) {
      fetch.headWeights();
    }
    if (!repository.pinned()) {
      // Last, so that an interrupted update leaves the former snapshot in use.
      cache.setCommit(repository.revision(), commit);
    }
    return fetch.snapshot;
  }

  /** The snapshot that can serve without the hub. */
  static Optional<Path> cached(
      RepositoryCache cache, ModelSource.Repository repository, Hub.Files files) {
    return (repository.pinned()
            ? Optional.of(repository.revision())
            : cache.commitOf(repository.revision()))
        .map(cache::snapshot)
        .filter(snapshot -> complete(snapshot, files));
  }

  private static boolean complete(Path snapshot, Hub.Files files) {
    if (isHead(snapshot, files)) {
      return !files.hasWeights()
          || has(snapshot, WeightFiles.WHOLE)
          || has(snapshot, WeightFiles.TORCH);
    }
    if (!has(snapshot, CONFIG) || !has(snapshot, TOKENIZER)) {
      return false;
    }
    return !files.hasWeights()
        || has(snapshot, WeightFiles.WHOLE)
        || (has(snapshot, WeightFiles.INDEX)
            && shards(snapshot).stream().allMatch(shard -> has(snapshot, shard)));
  }

  private static String currentCommit(HubClient client, int retries) throws IOException {
    return switch (client.lookUp(client.repository().revision(), CONFIG, retries)) {
      case HubClient.Found found -> found.file().commit();
      case HubClient.Absent absent when absent.certain() -> throw lacks(client, CONFIG);
      case HubClient.Absent _ -> throw client.failure(404, "");
    };
  }

  /** A model that Baton would refuse is refused here, before its weights are fetched. */
  private void description() throws IOException {
    ModelFolder.readConfig(snapshot);
    for (String name : OPTIONAL) {
      fetch(name);
    }
    // After the optional files, so that a snapshot which has it has those too.
    require(TOKENIZER);
  }

  private void weights() throws IOException {
    if (fetch(WeightFiles.WHOLE)) {
      return;
    }
    if (!fetch(WeightFiles.INDEX)) {
      throw WeightFiles.absent(client.repository().toString());
    }
    for (String shard : shards(snapshot)) {
      require(shard);
    }
  }

  private void headWeights() throws IOException {
    if (!fetch(WeightFiles.WHOLE) && !fetch(WeightFiles.TORCH)) {
      throw WeightFiles.absentFromHead(client.repository().toString());
    }
  }

  private static boolean isHead(Path snapshot, Hub.Files files) {
    return files.mayBeHead() && HeadConfig.isIn(snapshot);
  }

  private void require(String name) throws IOException {
    if (!fetch(name)) {
      throw lacks(client, name);
    }
  }

  /** False if the commit has no such file. */
  private boolean fetch(String name) throws IOException {
    if (!has(snapshot, name) && !cache.knownAbsent(commit, name)) {
      switch (client.lookUp(commit, name, retries)) {
        case HubClient.Found found -> {
          new Download(client, cache, found.file(), progress).run();
          cache.link(found.file());
        }
        case HubClient.Absent absent when absent.certain() -> cache.markAbsent(commit, name);
        case HubClient.Absent _ -> {}
      }
    }
    return has(snapshot, name);
  }

  private static ModelException lacks(HubClient client, String name) {
    String hint =
        switch (name) {
          case CONFIG ->
              "Baton serves whole models as transformers saves them, not GGUF files or adapters";
          case TOKENIZER ->
              "download it, add one with AutoTokenizer's save_pretrained, and name that folder";
          default -> "its index names that shard";
        };
    return new ModelException("%s has no %s; %s".formatted(client.repository(), name, hint));
  }

  private static Set<String> shards(Path snapshot) {
    return new TreeSet<>(WeightFiles.shards(snapshot).values());
  }

  private static boolean has(Path snapshot, String name) {
    return Files.exists(snapshot.resolve(name));
  }
}
