package dev.baton.protocol;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Which model a process has loaded, as far as can be told without its weights. What clients call
 * the model is no part of it.
 *
 * @param name for people: the hub id and revision, or the folder
 * @param hubId null for a folder outside the hub's cache
 * @param shape the architecture and its sizes
 * @param dummy whether the weights are random, by {@code --load-format dummy}
 */
public record ModelIdentity(String name, @Nullable String hubId, String shape, boolean dummy) {
  private static final Pattern SNAPSHOT =
      Pattern.compile(".*/models--([^/]+)/snapshots/([0-9a-f]{7})[0-9a-f]*");

  /** A snapshot in the hub's cache has its id, whether it was named by that or by its path. */
  public static ModelIdentity of(Path folder, String shape) {
    String path = folder.toAbsolutePath().normalize().toString();
    Matcher snapshot = SNAPSHOT.matcher(path);
    if (!snapshot.matches()) {
      return new ModelIdentity(path, null, shape, false);
    }
    String hubId = snapshot.group(1).replace("--", "/");
    return new ModelIdentity(hubId + "@" + snapshot.group(2), hubId, shape, false);
  }

  public ModelIdentity withDummyWeights(boolean isDummy) {
    return new ModelIdentity(name, hubId, shape, isDummy);
  }

  /** Whether both come from the hub, and from different commits. */
  public boolean isOtherCommitThan(ModelIdentity other) {
    return hubId != null && other.hubId != null && !name.equalsIgnoreCase(other.name);
  }

  /** What shows that the other is another model. Empty if it may be a revision of this one. */
  public Optional<String> difference(ModelIdentity other) {
    if (!shape.equals(other.shape)) {
      return Optional.of("their shapes differ (%s against %s)".formatted(shape, other.shape));
    }
    return hubId != null && other.hubId != null && !hubId.equalsIgnoreCase(other.hubId)
        ? Optional.of("their hub ids differ")
        : Optional.empty();
  }
}
