package dev.baton.cli.serve;

import dev.baton.cli.options.Variables;
import dev.baton.cli.up.UpCommand;
import dev.baton.model.ModelException;
import dev.baton.model.hub.Hub;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Stack;
import picocli.CommandLine.Command;
import picocli.CommandLine.IParameterPreprocessor;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;

/** {@code baton up} for a line of {@code vllm serve}. */
@Command(
    name = "serve",
    customSynopsis = "baton serve MODEL [FLAG...]",
    description = {
      "Runs a pasted 'vllm serve' line, as a router and one node.",
      "It takes vLLM's flags and --config files (see docs/vllm.md), and the flags of 'up' below."
    },
    preprocessor = ServeCommand.Translator.class,
    footer = {
      "%nExamples:",
      "  baton serve Qwen/Qwen3-0.6B --max-model-len 8k --served-model-name qwen small",
      "  baton serve Qwen/Qwen3-8B -dp 4 --host 0.0.0.0 --api-key old-key new-key"
    })
public final class ServeCommand extends UpCommand {
  private List<String> refusals = List.of();
  private List<String> notes = List.of();
  private Map<String, String> spellings = Map.of();

  /** What the user called each of Baton's flags. */
  public Map<String, String> spellings() {
    return spellings;
  }

  /** vLLM takes one GPU unless it is told otherwise, and others may be in use. */
  @Override
  protected int places() {
    return 1;
  }

  /** A user who must edit the line anyway also learns now whether its model can be served. */
  @Override
  protected List<String> problems() {
    List<String> all = new ArrayList<>(refusals);
    all.addAll(super.problems());
    if (!all.isEmpty() && spellings.containsKey("--model")) {
      try {
        checkModel();
      } catch (ModelException | IllegalArgumentException e) {
        all.add(e.getMessage());
      }
    }
    if (all.isEmpty() && !notes.isEmpty()) {
      System.err.println("These change nothing here:\n  " + String.join("\n  ", notes));
    }
    return all;
  }

  private void checkModel() {
    int limit = model.fetch(Hub.Files.WITHOUT_WEIGHTS).config().maxPositions();
    String length = node.maxModelLen;
    if (length != null && !length.isEmpty() && Integer.parseInt(length) > limit) {
      throw new IllegalArgumentException(
          "--max-model-len %s is more than the %d tokens of %s. Give at most that, or leave it out"
              .formatted(length, limit, model.model));
    }
  }

  static final class Translator implements IParameterPreprocessor {
    @Override
    @SuppressWarnings("JdkObsolete") // picocli's
    public boolean preprocess(
        Stack<String> words, CommandSpec command, ArgSpec none, Map<String, Object> info) {
      List<String> typed = List.copyOf(words.reversed());
      words.clear();
      for (String word : typed) {
        if (word.matches("-h|-V|--version|--help(=.*)?")) {
          words.push(word.split("=", 2)[0]);
          return false;
        }
      }
      Translation line = new Translation(typed, (Variables) command.defaultValueProvider());
      ServeCommand serve = (ServeCommand) command.userObject();
      serve.refusals = line.refusals();
      serve.notes = line.notes();
      serve.spellings = line.spellings();
      words.addAll(line.arguments().reversed());
      return false;
    }
  }
}
