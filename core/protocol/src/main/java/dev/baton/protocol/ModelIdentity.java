package dev.baton.protocol;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which model a process has loaded, as far as can be told without its weights.
 *
 * @param id the hub id, or the path of a folder outside the hub's cache
 * @param revision the start of the commit; null for such a folder
 * @param servedName what clients call it
 * @param shape the architecture and its sizes
 * @param dummy whether the weights are random, by {@code --load-format dummy}
 */
public record ModelIdentity(
    String id, @Nullable String revision, String servedName, String shape, boolean dummy) {
  private static final Pattern SNAPSHOT =
      Pattern.compile(".*/models--([^/]+)/snapshots/([0-9a-f]{7})[0-9a-f]*");

  /** A snapshot in the hub's cache has its id, whether it was named by that or by its path. */
  public static ModelIdentity of(Path folder, String shape) {
    String path = folder.toAbsolutePath().normalize().toString();
    Matcher snapshot = SNAPSHOT.matcher(path);
    if (!snapshot.matches()) {
      return new ModelIdentity(path, null, path, shape, false);
    }
    String hubId = snapshot.group(1).replace("--", "/");
    return new ModelIdentity(hubId, snapshot.group(2), hubId, shape, false);
  }

  public ModelIdentity withDummyWeights(boolean isDummy) {
    return new ModelIdentity(id, revision, servedName, shape, isDummy);
  }

  /** Under the first of these names, or under its id if there is none. */
  public ModelIdentity servedAs(List<String> names) {
    String name = names.stream().filter(one -> !one.isBlank()).findFirst().orElse(id);
    return new ModelIdentity(id, revision, name.strip(), shape, dummy);
  }

  /** For operators: the hub id and revision, or the folder. */
  public String name() {
    return revision == null ? id : id + "@" + revision;
  }

  /** For clients, who are not told where a folder lies. */
  public String publicName() {
    return revision == null ? id.substring(id.lastIndexOf('/') + 1) : name();
  }

  /** The hub ignores case. */
  public boolean hasIdOf(ModelIdentity other) {
    return bothFromHub(other) ? id.equalsIgnoreCase(other.id) : id.equals(other.id);
  }

  /** Whether both come from the hub, and from different commits. */
  public boolean isOtherCommitThan(ModelIdentity other) {
    return bothFromHub(other) && !name().equalsIgnoreCase(other.name());
  }

  /** What shows that the other is another model. Empty if it may be a revision of this one. */
  public Optional<String> difference(ModelIdentity other) {
    if (!shape.equals(other.shape)) {
      return Optional.of("their shapes differ (%s against %s)".formatted(shape, other.shape));
    }
    return bothFromHub(other) && !hasIdOf(other)
        ? Optional.of("their hub ids differ")
        : Optional.empty();
  }

  private boolean bothFromHub(ModelIdentity other) {
    return revision != null && other.revision != null;
  }
}
