package dev.baton.model.family;

import dev.baton.model.block.Model;
import java.util.Map;

/** An architecture that Baton serves. {@code @AutoService(Family.class)} makes one known. */
public interface Family {
  /** transformers' class for each {@code model_type} that it covers. */
  Map<String, String> classes();

  /** transformers' values for keys that a config.json may leave out. */
  Map<String, ?> defaults();

  Model build(Parts parts);
}
