package dev.baton.cli.serve;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * What becomes of each of vLLM's flags and variables. {@code vllm-flags.yaml} explains its rules.
 */
record FlagTable(Map<String, String> aliases, List<Rule> rules) {
  enum Verdict {
    HONOURED,
    ACCEPTED,
    REFUSED;

    String key() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  record Rule(
      Verdict verdict,
      List<String> flags,
      List<String> switches,
      List<String> values,
      String becomes,
      String says) {
    Stream<String> names() {
      return Stream.concat(flags.stream(), switches.stream());
    }

    boolean fits(Setting given) {
      return names().anyMatch(name -> covers(name, given.name()))
          && (values.isEmpty() || values.contains(given.value().toLowerCase(Locale.ROOT)));
    }

    private static boolean covers(String name, String given) {
      return name.endsWith("*")
          ? given.startsWith(name.substring(0, name.length() - 1))
          : given.equals(name) || given.startsWith(name + ".");
    }
  }

  static FlagTable load() {
    try (InputStream in = requireNonNull(FlagTable.class.getResourceAsStream("vllm-flags.yaml"))) {
      Map<String, Map<String, String>> file = new Yaml().load(in);
      JsonNode tree = JsonMapper.shared().valueToTree(file);
      return new FlagTable(
          requireNonNull(file.get("aliases")),
          Stream.of(Verdict.values())
              .flatMap(verdict ->
                  tree.required(verdict.key()).valueStream().map(row -> rule(verdict, row)))
              .toList());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  Optional<Rule> find(Setting given) {
    return rules.stream().filter(rule -> rule.fits(given)).findFirst();
  }

  /** Whether it is the {@code --no-} form of a switch. */
  boolean isNegation(String name) {
    return name.startsWith("--no-") && isSwitch("--" + name.substring("--no-".length()));
  }

  boolean isSwitch(String name) {
    return isNegation(name) || rules.stream().anyMatch(rule -> rule.switches().contains(name));
  }

  /** The whole name. As in Python's argparse, a start that only one name has stands for it. */
  String resolve(String typed, Collection<String> batonsOwn) {
    String[] parts = typed.split("\\.", 2);
    String start = parts[0].replace('_', '-');
    List<String> longer =
        rules.stream()
            .flatMap(Rule::names)
            .filter(one -> one.startsWith(start))
            .distinct()
            .toList();
    boolean isShortened =
        longer.size() == 1
            && longer.getFirst().matches("--[a-z0-9-]+")
            && !batonsOwn.contains(start);
    String name = isShortened ? longer.getFirst() : start;
    return aliases.getOrDefault(name, name) + (parts.length > 1 ? "." + parts[1] : "");
  }

  private static Rule rule(Verdict verdict, JsonNode row) {
    return new Rule(
        verdict,
        words(row.path("flags")),
        words(row.path("switches")),
        words(row.path("values")),
        row.path("becomes").asString(""),
        row.required("says").asString());
  }

  private static List<String> words(JsonNode text) {
    return text.isMissingNode() ? List.of() : List.of(text.asString().split(" "));
  }
}
