package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;

/**
 * One repository in huggingface_hub's cache. Everything appears by an atomic rename, so readers
 * need no lock.
 *
 * <pre>
 * models--owner--name/blobs/HASH
 *                     snapshots/COMMIT/FILE    a relative link to its blob
 *                     refs/REVISION            holds the commit
 *                     .no_exist/COMMIT/FILE    the commit has no such file
 * </pre>
 */
final class RepositoryCache {
  private final Path folder;
  private final Path locks;

  RepositoryCache(Path cache, String id) {
    String name = "models--" + id.replace("/", "--");
    folder = cache.resolve(name);
    locks = cache.resolve(".locks").resolve(name);
  }

  Path snapshot(String commit) {
    return folder.resolve("snapshots").resolve(commit);
  }

  Path blob(RemoteFile file) {
    return folder.resolve("blobs").resolve(file.hash());
  }

  /** Python's locks do not exclude Java's, so Baton keeps partial files and locks of its own. */
  Path partial(RemoteFile file) {
    return blob(file).resolveSibling(file.hash() + ".baton.incomplete");
  }

  Path lock(RemoteFile file) {
    return locks.resolve(file.hash() + ".baton.lock");
  }

  Optional<String> commitOf(String revision) {
    Path ref = ref(revision);
    try {
      return Files.isRegularFile(ref)
          ? Optional.of(Files.readString(ref).strip())
          : Optional.empty();
    } catch (IOException e) {
      throw new ModelException("Cannot read " + ref + ": " + e, e);
    }
  }

  void setCommit(String revision, String commit) throws IOException {
    if (!commitOf(revision).equals(Optional.of(commit))) {
      publish(Files.writeString(draft(), commit), ref(revision));
    }
  }

  void link(RemoteFile file) throws IOException {
    Path link = snapshot(file.commit()).resolve(file.name());
    publish(
        Files.createSymbolicLink(draft(), link.resolveSibling("").relativize(blob(file))), link);
  }

  boolean knownAbsent(String commit, String name) {
    return Files.exists(absence(commit, name));
  }

  void markAbsent(String commit, String name) throws IOException {
    publish(Files.createFile(draft()), absence(commit, name));
  }

  private Path ref(String revision) {
    return folder.resolve("refs").resolve(revision);
  }

  private Path absence(String commit, String name) {
    return folder.resolve(".no_exist").resolve(commit).resolve(name);
  }

  private Path draft() throws IOException {
    return Files.createDirectories(folder).resolve("." + UUID.randomUUID());
  }

  private static void publish(Path draft, Path target) throws IOException {
    Files.createDirectories(target.resolveSibling(""));
    Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
  }
}
