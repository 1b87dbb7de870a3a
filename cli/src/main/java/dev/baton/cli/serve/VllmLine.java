package dev.baton.cli.serve;

import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** Reads settings in the forms that vLLM's parser takes. */
final class VllmLine {
  /** A negative number is a value, and so is text with a space in it. */
  private static final Pattern FLAG = Pattern.compile("--?[a-zA-Z][^=\\s]*(=.*)?", Pattern.DOTALL);

  private final FlagTable table;
  private final Set<String> batonsOwn;

  VllmLine(FlagTable table, Set<String> batonsOwn) {
    this.table = table;
    this.batonsOwn = batonsOwn;
  }

  /** The variables, the config file and then the line: of two with one name, the later counts. */
  List<Setting> read(List<String> words, Map<String, String> environment, Consumer<String> faults) {
    List<Setting> all = new ArrayList<>();
    new TreeMap<>(environment)
        .forEach((name, value) -> {
          if (name.startsWith("VLLM_") && !value.isEmpty()) {
            all.add(new Setting(name, name, List.of(value)));
          }
        });
    List<Setting> line = split(words);
    for (Setting config : line) {
      if (config.name().equals("--config")) {
        try {
          all.addAll(ConfigFile.read(Path.of(config.value()), this::resolve));
        } catch (IllegalArgumentException e) {
          faults.accept(e.getMessage());
        }
      }
    }
    line.stream().filter(setting -> !setting.name().equals("--config")).forEach(all::add);
    return all;
  }

  private List<Setting> split(List<String> typed) {
    // A space after a pasted line's backslash makes a word of its own.
    Deque<String> words = new ArrayDeque<>(typed.stream().filter(w -> !w.equals(" ")).toList());
    if (List.copyOf(words).indexOf("serve") == 1 && words.getFirst().equals("vllm")) {
      words.removeFirst();
      words.removeFirst();
    }
    List<Setting> line = new ArrayList<>();
    while (!words.isEmpty()) {
      String word = words.removeFirst();
      if (!isFlag(word)) {
        boolean hasModel = line.stream().anyMatch(setting -> setting.name().equals("--model"));
        line.add(new Setting(hasModel ? word : "MODEL", hasModel ? "" : "--model", List.of(word)));
        continue;
      }
      String[] parts = word.replaceFirst("^-O(?=\\w)", "-O=").split("=", 2);
      String name = resolve(parts[0]);
      List<String> values = new ArrayList<>(List.of(parts).subList(1, parts.length));
      while (!words.isEmpty() && !isFlag(words.getFirst()) && takesMore(name, values, line)) {
        values.add(words.removeFirst());
      }
      line.add(new Setting(parts[0], name, values));
    }
    return line;
  }

  /**
   * Until the model has been named, a word that a flag need not take is the model. One that follows
   * a secret stays with it, since a stray word is shown.
   */
  private boolean takesMore(String name, List<String> values, List<Setting> before) {
    return Translation.LISTS.contains(name)
        || (values.isEmpty() && !table.isSwitch(name))
        || ((!batonsOwn.contains(name) || Setting.mayBeSecret(name))
            && !name.equals("--config")
            && before.stream().anyMatch(setting -> setting.name().equals("--model")));
  }

  private String resolve(String typed) {
    return table.resolve(typed, batonsOwn);
  }

  private static boolean isFlag(String word) {
    return FLAG.matcher(word).matches();
  }
}
