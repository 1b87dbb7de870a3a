package dev.baton.model;

import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/**
 * A folder's tensors, whichever file they lie in. Those of a language model that is published
 * beside a vision tower get the names that they have without one.
 */
final class FileStore implements TensorStore {
  private record Entry(Safetensors file, String storedName) {}

  private final Path folder;
  private final Map<String, Entry> entries = new TreeMap<>();

  FileStore(Safetensors file) {
    folder = file.path();
    file.tensorNames().forEach(name -> add(file, name));
  }

  private FileStore(Path folder, Arena arena) {
    this.folder = folder;
    Map<String, Safetensors> opened = new HashMap<>();
    WeightFiles.shards(folder)
        .forEach((name, shard) ->
            add(
                opened.computeIfAbsent(shard, _ -> Safetensors.open(folder.resolve(shard), arena)),
                name));
  }

  /** The files close with the arena. */
  static FileStore open(Path folder, Arena arena) {
    return WeightFiles.sharded(folder)
        ? new FileStore(folder, arena)
        : new FileStore(Safetensors.open(folder.resolve(WeightFiles.WHOLE), arena));
  }

  @Override
  public Set<String> names() {
    return entries.keySet();
  }

  @Override
  public List<Tensor> split(String name, int parts, int... shape) {
    Entry entry = find(name);
    return entry.file.split(entry.storedName, parts, shape);
  }

  @Override
  public long[] integers(String name, int length) {
    Entry entry = find(name);
    return entry.file.integers(entry.storedName, length);
  }

  @Override
  public String toString() {
    return "The weights in " + folder;
  }

  private Entry find(String name) {
    Entry entry = entries.get(name);
    if (entry == null) {
      throw new ModelException(this + " lack " + name + ", which config.json calls for");
    }
    return entry;
  }

  private void add(Safetensors file, String storedName) {
    String name = storedName.replaceFirst("^(model\\.)?language_model\\.", "$1");
    entries.put(name, new Entry(file, storedName));
  }
}
