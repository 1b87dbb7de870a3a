package dev.baton.model.hub;

import dev.baton.model.ModelException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** What a user's name for a model means. A path that exists wins over an id. */
sealed interface ModelSource {
  Pattern ID = Pattern.compile("\\w[\\w.-]*(/\\w[\\w.-]*)?");
  Pattern COMMIT = Pattern.compile("[0-9a-f]{40}");

  /** As in git, no part starts with a dot, so a revision names a file inside the cache. */
  Pattern REVISION = Pattern.compile("[^./\\\\\\s][^/\\\\\\s]*(/[^./\\\\\\s][^/\\\\\\s]*)*");

  record Folder(Path path) implements ModelSource {}

  record Repository(String id, String revision) implements ModelSource {
    boolean pinned() {
      return COMMIT.matcher(revision).matches();
    }

    @Override
    public String toString() {
      return revision.equals("main") ? id : id + " at revision " + revision;
    }
  }

  static ModelSource parse(String model, String revision, Path userHome) {
    String name = model.strip();
    if (name.isEmpty()) {
      throw new ModelException("The model's name is empty; give a folder or a hub id");
    }
    Path path = HubSettings.expand(name, userHome);
    if (Files.exists(path)) {
      return new Folder(path);
    }
    if (name.contains("://")) {
      throw new ModelException(
          name + " is an address; give the model's id alone, such as Qwen/Qwen3-0.6B");
    }
    if (!ID.matcher(name).matches() || name.contains("--") || name.contains("..")) {
      throw new ModelException(
          "There is no folder %s, and \"%s\" is not a hub id such as Qwen/Qwen3-0.6B"
              .formatted(path.toAbsolutePath().normalize(), name));
    }
    String wanted = revision.isBlank() ? "main" : revision.strip();
    if (!REVISION.matcher(wanted).matches()) {
      throw new ModelException("Revision \"" + wanted + "\" is not a branch, tag or commit");
    }
    return new Repository(name, wanted);
  }
}
