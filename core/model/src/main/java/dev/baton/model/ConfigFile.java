package dev.baton.model;

import dev.baton.model.block.Block;
import dev.baton.model.block.Model;
import dev.baton.model.family.Architecture;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** A checked config.json. */
public record ConfigFile(Architecture architecture, ModelConfig config) {
  public static ConfigFile of(JsonFile json) {
    return of(Architecture.of(json));
  }

  /** Checks it by building the model on made-up tensors, which take no memory. */
  static ConfigFile of(Architecture architecture) {
    Model model = architecture.build(new Checkpoint(new RandomStore(DType.BF16)));
    int vocabSize = model.head().rows();
    String shape =
        "%s, %d layers of %d, %s, %d tokens"
            .formatted(
                architecture.type(),
                model.layers().size(),
                model.hiddenSize(),
                model.blocks().map(Block::shape).distinct().collect(Collectors.joining(", ")),
                vocabSize);
    return new ConfigFile(
        architecture,
        new ModelConfig(
            architecture.type(),
            model.layers().size(),
            model.hiddenSize(),
            vocabSize,
            architecture.maxPositions(model),
            model.cacheGroups(),
            shape,
            model.describeRope()));
  }

  public static ConfigFile read(Path folder) {
    return of(JsonFile.read(in(folder)));
  }

  static Path in(Path folder) {
    return folder.resolve("config.json");
  }

  /** Made up, in the type that the file names. The caller closes the result. */
  public Weights randomWeights() {
    JsonFile settings = architecture.settings();
    return randomWeights(
        switch (settings.text("dtype", settings.text("torch_dtype", ""))) {
          case "float16" -> DType.F16;
          case "float32" -> DType.F32;
          default -> DType.BF16;
        });
  }

  public Weights randomWeights(DType type) {
    return Weights.open(_ -> new RandomStore(type), architecture);
  }
}
