package dev.baton.cli.serve;

import java.io.IOException;
import java.io.Reader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.reader.UnicodeReader;

/** vLLM's {@code --config} file. A value keeps its text, so that a name such as 1.10 survives. */
final class ConfigFile {
  /** vLLM's settings nest three deep, and an alias can make a mapping hold itself. */
  private static final int MAX_DEPTH = 6;

  private final Path file;
  private final UnaryOperator<String> resolve;
  private final List<Setting> settings = new ArrayList<>();

  private ConfigFile(Path file, UnaryOperator<String> resolve) {
    this.file = file;
    this.resolve = resolve;
  }

  /** {@code resolve} gives a flag's whole name. */
  static List<Setting> read(Path file, UnaryOperator<String> resolve) {
    ConfigFile config = new ConfigFile(file, resolve);
    Node root = config.parse();
    if (root == null) {
      throw config.fault("holds no setting");
    }
    config.addAll(root, "", 0);
    return config.settings;
  }

  private @Nullable Node parse() {
    LoaderOptions options = new LoaderOptions();
    options.setMergeOnCompose(true);
    try (Reader text = new UnicodeReader(Files.newInputStream(file))) {
      return new Yaml(options).compose(text);
    } catch (MarkedYAMLException e) { // whose own message quotes the line, and so perhaps a key
      throw fault(
          "is not YAML at line %d: %s".formatted(e.getProblemMark().getLine() + 1, e.getProblem()));
    } catch (IOException | YAMLException e) {
      throw fault(
          e.getCause() instanceof CharacterCodingException
              ? "must be saved as UTF-8"
              : "is not a text file that this user can read");
    }
  }

  private void addAll(Node node, String path, int depth) {
    if (!(node instanceof MappingNode mapping) || depth > MAX_DEPTH) {
      throw misshapen(node);
    }
    for (NodeTuple entry : mapping.getValue()) {
      add(path + text(entry.getKeyNode()).replaceFirst("^--", ""), entry.getValueNode(), depth);
    }
  }

  private void add(String key, Node value, int depth) {
    if (value instanceof MappingNode) {
      addAll(value, key + ".", depth + 1);
    } else if (value instanceof SequenceNode list) {
      List<Node> items = list.getValue();
      if (!items.isEmpty() || key.matches("api.key")) { // no key at all must not open the router
        // Only the settings that Baton has no use for list more than text.
        add(
            key,
            "--" + key,
            items.stream().map(item -> item instanceof ScalarNode ? text(item) : "{…}").toList());
      }
    } else if (value.getTag().equals(Tag.BOOL) && depth == 0) {
      boolean isOn = text(value).matches("(?i)true|yes|on");
      String opposite = key.matches("no[-_].*") ? key.substring("no-".length()) : "no-" + key;
      add(key, "--" + (isOn ? key : opposite), List.of());
    } else {
      add(
          key,
          "--" + key,
          value.getTag().equals(Tag.NULL) ? List.of("None") : List.of(text(value)));
    }
  }

  private void add(String key, String flag, List<String> values) {
    settings.add(new Setting(file.getFileName() + "'s " + key, resolve.apply(flag), values));
  }

  private String text(Node node) {
    if (node instanceof ScalarNode scalar) {
      return scalar.getValue();
    }
    throw misshapen(node);
  }

  private IllegalArgumentException misshapen(Node node) {
    return fault("must have 'flag: value' at line " + (node.getStartMark().getLine() + 1));
  }

  private IllegalArgumentException fault(String what) {
    return new IllegalArgumentException("--config names %s, which %s".formatted(file, what));
  }
}
