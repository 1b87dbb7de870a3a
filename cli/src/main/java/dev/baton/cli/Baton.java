package dev.baton.cli;

import dev.baton.cli.bench.BenchCommand;
import dev.baton.cli.check.CheckCommand;
import dev.baton.cli.doctor.DoctorCommand;
import dev.baton.cli.options.Values;
import dev.baton.cli.options.Variables;
import dev.baton.cli.plan.PlanCommand;
import dev.baton.cli.serve.ServeCommand;
import dev.baton.cli.soak.SoakCommand;
import dev.baton.cli.up.GroupCommand;
import dev.baton.cli.up.PairCommand;
import dev.baton.cli.up.UpCommand;
import dev.baton.protocol.Complaints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the launcher. */
@Command(
    name = "baton",
    description = "Serves large language models with prefill and decode on separate nodes.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpWidth = 100,
    footerHeading =
        "%nEach flag is also a variable, as --kv-blocks is BATON_KV_BLOCKS: see docs/settings.md.%n",
    footer = {
      "%nStart with 'baton up'. 'baton COMMAND --help' has a command's flags and an example."
    },
    subcommands = {
      UpCommand.class,
      ServeCommand.class,
      RoleCommands.Router.class,
      RoleCommands.Flexible.class,
      RoleCommands.Prefill.class,
      RoleCommands.Decode.class,
      PairCommand.class,
      GroupCommand.class,
      CheckCommand.class,
      DoctorCommand.class,
      BenchCommand.class,
      PlanCommand.class,
      SoakCommand.class
    })
public final class Baton {
  private Baton() {}

  public static void main(String[] args) {
    System.exit(commandLine(System.getenv()).execute(args));
  }

  static CommandLine commandLine(Map<String, String> environment) {
    CommandLine baton = new CommandLine(new Baton());
    baton.getCommandSpec().version("Baton " + Baton.class.getPackage().getImplementationVersion());
    return Values.register(baton)
        .setDefaultValueProvider(new Variables(environment))
        .setParameterExceptionHandler((error, arguments) -> explain(error, List.of(arguments)))
        .setExecutionExceptionHandler((error, command, parsed) -> {
          Complaints complaints = complaints(command.getCommandSpec(), parsed.originalArgs());
          String flag = source(String.valueOf(error.getMessage()), command);
          command.getErr().println("baton: " + complaints.reword(flag) + complaints.about(error));
          return 1;
        });
  }

  /** In the terms of the user who gave this command these arguments. */
  static Complaints complaints(CommandSpec command, List<String> arguments) {
    Variables variables = (Variables) command.defaultValueProvider();
    Map<String, String> spellings = new HashMap<>(variables.inForce(command, arguments));
    if (command.userObject() instanceof ServeCommand serve) {
      spellings.putAll(serve.spellings());
    }
    return new Complaints(spellings);
  }

  /** The flag that gave a file or an address which the message blames without naming any flag. */
  private static String source(String message, CommandLine command) {
    if (message.matches("(?s)(.*\\s)?--[a-z].*|.*\n.*")) {
      return "";
    }
    return command.getCommandSpec().options().stream()
        .filter(option -> option.paramLabel().matches("(FILE|TRACE|URL).*"))
        .filter(option -> option.stringValues().stream().anyMatch(one -> names(message, one)))
        .map(option -> option.longestName() + ": ")
        .findFirst()
        .orElse("");
  }

  private static boolean names(String message, String value) {
    return !value.isEmpty()
        && Pattern.compile("(?<![\\w.-])" + Pattern.quote(value) + "(?![\\w-])")
            .matcher(message)
            .find();
  }

  private static int explain(ParameterException error, List<String> arguments) {
    CommandLine command = error.getCommandLine();
    String message = complaints(command.getCommandSpec(), arguments).about(error);
    command.getErr().println("baton: " + message.replace("option 'BATON_", "variable 'BATON_"));
    UnmatchedArgumentException.printSuggestions(error, command.getErr());
    command.getErr().printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
    return CommandLine.ExitCode.USAGE;
  }
}
