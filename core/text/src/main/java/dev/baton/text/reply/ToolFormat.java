package dev.baton.text.reply;

import dev.baton.text.schema.MemberTags;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * How a model writes its tool calls: {@code opening lead call (separator call)* closing}. The
 * formats are in {@code tool-formats.json}, which docs/tools.md explains.
 *
 * @param opening the mark that tells calls from text; empty if a call can only open the answer
 * @param otherOpenings what its models spell out in the place of that
 * @param tags how the arguments are written, unless they are JSON
 * @param variants other ways in which the models write all that precedes a call's arguments
 * @param oneCall whether its templates take only one call in a turn
 * @param stops tokens that end an answer, which not every model's settings list
 */
public record ToolFormat(
    String name,
    String opening,
    List<String> otherOpenings,
    String lead,
    String beforeName,
    String afterName,
    String afterArguments,
    String separator,
    String closing,
    @Nullable MemberTags tags,
    List<String> variants,
    boolean oneCall,
    List<String> stops) {
  public static final List<ToolFormat> ALL =
      Description.readAll("tool-formats.json", ToolFormat::read);

  /** Also what Baton asks of a model that has no format of its own. */
  public static final ToolFormat HERMES = named("hermes");

  public static ToolFormat named(String name) {
    return ALL.stream().filter(format -> format.name.equals(name)).findFirst().orElseThrow();
  }

  List<String> openings() {
    return Stream.concat(Stream.of(opening), otherOpenings.stream()).toList();
  }

  /** Whether a call is one JSON object with the name inside. Otherwise marks enclose the name. */
  public boolean isJson() {
    return beforeName.strip().startsWith("{");
  }

  /** Whether a call to a tool of this name can be read back. */
  public boolean canName(String tool) {
    return isJson() || Mark.isName(tool);
  }

  public String beforeArguments(String tool) {
    return beforeName + spell(tool) + afterName;
  }

  /**
   * An answer's calls, for a format whose arguments are JSON.
   *
   * @param calls each one's name and arguments
   * @param mark applied to the format's own text
   */
  public String write(List<Map.Entry<String, String>> calls, UnaryOperator<String> mark) {
    return calls.stream()
        .map(call ->
            mark.apply(beforeName)
                + spell(call.getKey())
                + mark.apply(afterName)
                + call.getValue()
                + mark.apply(afterArguments))
        .collect(
            Collectors.joining(
                mark.apply(separator), mark.apply(opening + lead), mark.apply(closing)));
  }

  private String spell(String tool) {
    String quoted = JsonMapper.shared().writeValueAsString(tool);
    return isJson() ? quoted.substring(1, quoted.length() - 1) : tool;
  }

  private static ToolFormat read(Description given) {
    String[] call = given.text("call").split("\\{name}|\\{arguments}", -1);
    String[] argument = given.text("argument").split("\\{key}|\\{value}", -1);
    return new ToolFormat(
        given.name(),
        given.text("opening"),
        given.texts("otherOpenings"),
        given.text("lead"),
        call[0],
        call[1],
        call[2],
        given.text("separator"),
        given.text("closing"),
        argument.length == 1
            ? null
            : new MemberTags(
                argument[0],
                argument[1].replace("{isString}", "true"),
                argument[1].replace("{isString}", "false"),
                argument[2]),
        given.texts("variants"),
        given.json().path("oneCall").asBoolean(false),
        given.texts("stops"));
  }
}
