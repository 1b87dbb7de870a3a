package dev.baton.model;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;

/** Which files hold a model's weights. Any other weight file in its folder is ignored. */
public final class WeightFiles {
  public static final String WHOLE = "model.safetensors";
  public static final String INDEX = "model.safetensors.index.json";

  /** Read only for an EAGLE-3 head, since many are published in no other form. */
  public static final String TORCH = "pytorch_model.bin";

  private WeightFiles() {}

  /** The shard that holds each tensor, by the folder's index. */
  public static Map<String, String> shards(Path folder) {
    JsonFile index = JsonFile.read(folder.resolve(INDEX)).object("weight_map");
    Map<String, String> shards = new TreeMap<>();
    for (String tensor : index.root().propertyNames()) {
      String shard = index.text(tensor, "");
      if (!shard.matches("[^/\\\\\\x00]+\\.safetensors")) {
        throw index.error("\"" + shard + "\" is not the name of a safetensors file beside it");
      }
      shards.put(tensor, shard);
    }
    return shards;
  }

  /** As in transformers, a whole file wins over an index. */
  static boolean sharded(Path folder) {
    if (Files.exists(folder.resolve(WHOLE))) {
      return false;
    }
    if (Files.exists(folder.resolve(INDEX))) {
      return true;
    }
    throw absent(folder.toString());
  }

  public static ModelException absentFromHead(String head) {
    return new ModelException("%s has neither %s nor %s".formatted(head, WHOLE, TORCH));
  }

  public static ModelException absent(String model) {
    return new ModelException(
        "%s has neither %s nor %s; Baton does not read .bin, .pth or .gguf weights"
            .formatted(model, WHOLE, INDEX));
  }
}
