package dev.baton.model;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/** A folder's tensors by name, whichever file they lie in. */
final class Checkpoint {
  private final Path folder;
  private final Map<String, Safetensors> fileOfTensor = new HashMap<>();

  Checkpoint(Path folder, Arena arena) {
    this.folder = folder;
    if (WeightFiles.sharded(folder)) {
      Map<String, Safetensors> opened = new HashMap<>();
      WeightFiles.shards(folder)
          .forEach((tensor, shard) ->
              fileOfTensor.put(
                  tensor,
                  opened.computeIfAbsent(
                      shard, name -> Safetensors.open(folder.resolve(name), arena))));
    } else {
      Safetensors whole = Safetensors.open(folder.resolve(WeightFiles.WHOLE), arena);
      whole.header().propertyNames().forEach(tensor -> fileOfTensor.put(tensor, whole));
    }
  }

  boolean has(String name) {
    return fileOfTensor.containsKey(name);
  }

  Tensor tensor(String name, int... shape) {
    Safetensors file = fileOfTensor.get(name);
    if (file == null) {
      throw new ModelException(
          "The weights in " + folder + " lack " + name + ", which config.json calls for");
    }
    return file.tensor(name, shape);
  }

  Linear linear(String name, int outputs, int inputs, boolean biased) {
    return new Linear(
        tensor(name + ".weight", outputs, inputs), biased ? tensor(name + ".bias", outputs) : null);
  }
}
