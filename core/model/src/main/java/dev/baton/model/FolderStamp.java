package dev.baton.model;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The state of a model's files. Start-up reads them one after another, some more than once; taken
 * before that and checked after it, this shows that all reads saw one version of the model.
 */
public final class FolderStamp {
  /** Not a trainer's logs and state, which may lie beside them and go on changing. */
  private static final Pattern OF_THE_MODEL =
      Pattern.compile(
          ".*(config|token|template).*\\.(json|jinja)|model.*\\.safetensors(\\.index\\.json)?");

  private final List<FileStamp> files;

  private FolderStamp(List<FileStamp> files) {
    this.files = files;
  }

  public static FolderStamp of(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return new FolderStamp(
          files
              .filter(file -> OF_THE_MODEL.matcher(file.getFileName().toString()).matches())
              .map(FileStamp::of)
              .toList());
    } catch (IOException _) {
      return new FolderStamp(List.of()); // ModelFolder.open reports the cause.
    }
  }

  /** Throws a {@link ModelException} that names a file that has changed. */
  public void requireUnchanged() {
    files.forEach(FileStamp::requireUnchanged);
  }
}
