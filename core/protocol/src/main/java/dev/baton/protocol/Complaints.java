package dev.baton.protocol;

import static java.util.stream.Collectors.joining;

import java.nio.file.FileSystemException;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Puts a failure into the user's terms: a setting as it was typed, a model by its name, and none of
 * Java's classes.
 *
 * @param spellings by flag, for those that were given as a variable, in a file or under an alias
 */
public record Complaints(Map<String, String> spellings) {
  /** Carries the spellings to a service that takes the command's place. */
  public static final String VARIABLE = "BATON_SPELLINGS";

  /** Opens the line in which a service says why it exits. Its supervisor looks for it. */
  public static final String CANNOT_START = "Cannot start: ";

  private static final Pattern PROPERTY =
      Pattern.compile("(?<![\\w./-])baton\\.(?:(pools\\.)|(?=[a-z-]++(?!\\.\\w)))");

  /** One in a command that a message suggests is not the one that was typed. */
  private static final Pattern FLAG =
      Pattern.compile("(?<![\\w-]|baton (?:node|router) )--[a-z][a-z0-9-]*");

  private static final Pattern SNAPSHOT =
      Pattern.compile("[^\\s'\"(]*/models--([^/\\s]+)/snapshots/[0-9a-f]{40}(/?)");
  private static final Pattern EXCEPTION =
      Pattern.compile("\\b(?:[a-z]\\w*\\.)+(?:\\w+\\$)?([A-Z]\\w*?)(?:Exception|Error)\\b(: )?");

  /** Their messages are only a file's or a host's name, so the class is the reason. */
  private static final Set<String> TELLING =
      Set.of("NoSuchFile", "AccessDenied", "NotDirectory", "FileAlreadyExists", "UnknownHost");

  public static Complaints fromEnvironment() {
    Map<String, String> spellings = new HashMap<>();
    System.getenv()
        .getOrDefault(VARIABLE, "")
        .lines()
        .map(line -> line.split("=", 2))
        .filter(pair -> pair.length == 2)
        .forEach(pair -> spellings.put(pair[0], pair[1]));
    return new Complaints(spellings);
  }

  /** The value of {@link #VARIABLE}. */
  public String asVariable() {
    return spellings.entrySet().stream().map(Object::toString).collect(joining("\n"));
  }

  public String about(Throwable failure) {
    String message = failure.getMessage();
    boolean isBare = message == null || failure instanceof FileSystemException;
    return reword(isBare ? failure.toString() : String.valueOf(message));
  }

  public String reword(String message) {
    String text = replace(message, EXCEPTION, Complaints::inWords);
    text = replace(text, SNAPSHOT, at -> model(at) + (at.group(2).isEmpty() ? "" : "'s "));
    return replace(text, FLAG, flag -> spellings.getOrDefault(flag.group(), flag.group()));
  }

  /** For a service's message that names Spring's properties, as {@code baton.max-attempts}. */
  public String rewordProperties(String message) {
    return reword(replace(message, PROPERTY, name -> name.group(1) == null ? "--" : "--pools "));
  }

  private static String model(MatchResult snapshot) {
    return snapshot.group(1).replace("--", "/");
  }

  private static String inWords(MatchResult exception) {
    String name = exception.group(1);
    String words = name.replaceAll("(?<=[a-z])(?=[A-Z])", " ").toLowerCase(Locale.ROOT);
    if (exception.group(2) != null) {
      return TELLING.contains(name) ? words + ": " : "";
    }
    return name.equals("Connect") ? "no connection" : words + " error";
  }

  private static String replace(String text, Pattern pattern, Function<MatchResult, String> with) {
    return pattern.matcher(text).replaceAll(match -> Matcher.quoteReplacement(with.apply(match)));
  }
}
