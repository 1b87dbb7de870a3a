package dev.baton.cli.serve;

import dev.baton.cli.options.Variables;
import dev.baton.cli.serve.FlagTable.Rule;
import dev.baton.cli.serve.FlagTable.Verdict;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A line of vLLM's as flags of Baton's, and what the user must be told about the rest of it. */
final class Translation {
  /** These take several values. */
  static final Set<String> LISTS = Set.of("--served-model-name", "--api-key");

  private final FlagTable table = FlagTable.load();
  private final BatonFlags baton = new BatonFlags();
  private final Variables variables;

  /** By Baton's flag. */
  private final Map<String, Setting> honoured = new LinkedHashMap<>();

  /** As typed, by the reason why they change nothing. */
  private final Map<String, List<String>> accepted = new LinkedHashMap<>();

  private final List<String> refusals = new ArrayList<>();

  Translation(List<String> words, Variables variables) {
    this.variables = variables;
    List<Setting> given =
        new VllmLine(table, baton.names()).read(words, variables.environment(), refusals::add);
    List<Setting> drafting = new ArrayList<>();
    for (Setting setting : lastOfEach(given)) {
      if (SpeculativeConfig.isNone(setting)) {
        accept(setting, "that is the default");
      } else if (setting.name().split("\\.", 2)[0].equals(SpeculativeConfig.FLAG)) {
        drafting.add(setting);
      } else {
        attempt(setting, () -> apply(setting));
      }
    }
    if (!drafting.isEmpty()) {
      Setting first = drafting.getFirst();
      attempt(
          first, () -> honour(first, "--speculate", List.of(SpeculativeConfig.drafter(drafting))));
    }
    if (!honoured.containsKey("--model") && !variables.isSet("--model")) {
      refusals.add("name the model, before any flag: baton serve MODEL");
    }
    Setting stages = honoured.get("--devices");
    Setting nodes = honoured.get("--nodes");
    if (stages != null
        && nodes != null
        && stages.name().startsWith("--pipeline")
        && !nodes.value().equals("1")) {
      refusals.add(
          "%s: with %s, every node would take the same GPUs. Run baton node --devices I,J for each, and baton router in front of them"
              .formatted(nodes.shown(), stages.typed()));
    }
  }

  List<String> arguments() {
    return honoured.entrySet().stream()
        .flatMap(one -> BatonFlags.words(one.getKey(), one.getValue().values()).stream())
        .toList();
  }

  /** A line for each setting that cannot be honoured, with what to use. */
  List<String> refusals() {
    return refusals;
  }

  /** Nothing is ignored in silence. */
  List<String> notes() {
    return accepted.entrySet().stream()
        .map(note -> String.join(", ", note.getValue()) + ": " + note.getKey().replace("`", ""))
        .toList();
  }

  /** By Baton's flag. */
  Map<String, String> spellings() {
    Map<String, String> typed = new HashMap<>();
    honoured.forEach((flag, setting) -> typed.put(flag, setting.typed()));
    return typed;
  }

  private List<Setting> lastOfEach(List<Setting> given) {
    Map<String, Setting> last = new LinkedHashMap<>();
    for (Setting setting : given) {
      String name = setting.name();
      Setting earlier =
          last.put(name.isEmpty() ? setting.typed() : name.replaceFirst("^--no-", "--"), setting);
      if (earlier != null && LISTS.contains(name)) {
        accept(earlier, "as in vLLM, only the last counts, so put several values after one flag");
      }
    }
    return List.copyOf(last.values());
  }

  private void apply(Setting setting) {
    Rule rule = table.find(setting).orElse(null);
    if (table.isSwitch(setting.name()) && !setting.values().isEmpty()) {
      throw new IllegalArgumentException("it takes no value; its --no- form turns it off");
    }
    if (rule == null) {
      applyUnlisted(setting);
    } else if (rule.verdict() == Verdict.ACCEPTED) {
      accept(setting, rule.says());
    } else if (setting.value().equals("None")) {
      if (setting.name().equals("--api-key")) {
        throw new IllegalArgumentException("it is empty; leave it out to do without one");
      }
      accept(setting, "that is the default");
    } else if (rule.verdict() == Verdict.REFUSED) {
      throw new IllegalArgumentException(rule.says().replace("`", ""));
    } else {
      String flag = rule.becomes().isEmpty() ? setting.name() : rule.becomes();
      if (setting.isVariable() && variables.isSet(flag)) {
        accept(setting, Variables.of(flag) + " takes its place");
      } else {
        honour(setting, flag, BatonFlags.convert(setting));
      }
    }
  }

  private void applyUnlisted(Setting setting) {
    if (setting.name().isEmpty()) {
      refusals.add("a word follows the model and belongs to no flag: " + setting.typed());
    } else if (baton.names().contains(setting.name())) {
      honour(setting, setting.name(), setting.values());
    } else if (table.isNegation(setting.name())) {
      accept(setting, "it changes no answer");
    } else if (setting.isVariable()) {
      accept(setting, "Baton does not read it");
    } else {
      throw new IllegalArgumentException(
          "Baton does not know this flag. Check its spelling, leave it out, or keep vLLM behind baton router --pool vllm");
    }
  }

  private void honour(Setting setting, String flag, List<String> values) {
    if (setting.name().equals("--pipeline-parallel-size") && values.equals(List.of("0"))) {
      accept(setting, "that is the default"); // and --devices would put every node on one GPU
      return;
    }
    baton.check(flag, values);
    Setting earlier = honoured.put(flag, new Setting(setting.typed(), setting.name(), values));
    if (earlier != null) {
      accept(earlier, setting.typed() + " takes its place");
    }
  }

  private void accept(Setting setting, String reason) {
    accepted.computeIfAbsent(reason, _ -> new ArrayList<>()).add(setting.typed());
  }

  private void attempt(Setting setting, Runnable step) {
    try {
      step.run();
    } catch (IllegalArgumentException e) {
      refusals.add(setting.shown() + ": " + e.getMessage());
    }
  }
}
