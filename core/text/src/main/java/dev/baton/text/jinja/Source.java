package dev.baton.text.jinja;

import dev.baton.text.TemplateException;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Rewrites a template into the plain tags that Jinjava reads as Jinja does. Whitespace control is
 * applied here, with {@code trim_blocks} and {@code lstrip_blocks} on, and text becomes string
 * literals, because Jinjava strips too much and trips over a brace beside a tag.
 */
final class Source {
  static final String STRING = "'(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"";

  private static final Pattern OPENING = Pattern.compile("\\{([{%#])([-+]?)");
  private static final Pattern INSIDE =
      Pattern.compile(STRING + "|[-+]?%}|-?}}|[{}]", Pattern.DOTALL);
  private static final Pattern COMMENT_END = Pattern.compile("[-+]?#}");
  private static final Pattern RAW_END = Pattern.compile("\\{(%)([-+]?)(?=\\s*endraw\\b)");
  private static final Pattern TAG = Pattern.compile("(\\w*)(.*)", Pattern.DOTALL);
  private static final Set<String> TAGS =
      Set.of("if elif else endif for endfor break continue set endset macro endmacro".split(" "));

  private final String source;
  private final StringBuilder result = new StringBuilder();
  private int position;
  private boolean raw;

  private Source(String source) {
    this.source = source;
  }

  static String normalize(String template) {
    return new Source(template.replaceAll("\r\n?", "\n").replaceFirst("\n\\z", "")).rewrite();
  }

  private String rewrite() {
    Matcher opening = OPENING.matcher(source);
    while (opening.usePattern(raw ? RAW_END : OPENING).find(position)) {
      String kind = opening.group(1);
      text(textBefore(opening));
      position = opening.end();
      String closing = kind.equals("#") ? comment() : tag(kind.equals("{"));
      if (closing.startsWith("-")) {
        while (position < source.length() && Strings.isSpace(source.charAt(position))) {
          position++;
        }
      } else if (closing.matches("[%#]}") && !raw && source.startsWith("\n", position)) {
        position++;
      }
    }
    text(source.substring(position));
    return result.toString();
  }

  private String textBefore(Matcher opening) {
    int end = opening.start();
    int line = source.lastIndexOf('\n', end - 1) + 1;
    if (opening.group(2).equals("-")) {
      return Strings.stripEnd(source.substring(position, end), Strings::isSpace);
    }
    boolean indentedBlock =
        opening.group().matches("\\{[%#]")
            && line >= position
            && source.substring(line, end).chars().allMatch(Strings::isSpace);
    return source.substring(position, indentedBlock ? line : end);
  }

  private void text(String text) {
    if (!text.isEmpty()) {
      result.append("{{ '").append(text.replace("\\", "\\\\").replace("'", "\\'")).append("' }}");
    }
  }

  private String comment() {
    Matcher end = COMMENT_END.matcher(source);
    if (!end.find(position)) {
      throw unclosed();
    }
    position = end.end();
    return end.group();
  }

  /** Copies an expression or a statement, and returns the mark that closes it. */
  private String tag(boolean expression) {
    StringBuilder inside = new StringBuilder();
    Matcher part = INSIDE.matcher(source);
    int depth = 0;
    for (int at = position; part.find(at); ) {
      inside.append(source, at, part.start());
      String found = part.group();
      if (depth == 0 && found.matches(expression ? "-?}}" : "[-+]?%}")) {
        position = part.end();
        result.append(expression ? "{{ " + inside + " }}" : statement(inside.toString().strip()));
        return found;
      }
      // Spaces keep the braces of nested dicts from reading as a tag's.
      String taken = found.equals("}}") ? "}" : found;
      depth += taken.equals("{") ? 1 : taken.equals("}") ? -1 : 0;
      inside.append(taken).append(' ');
      at = part.start() + taken.length();
    }
    throw unclosed();
  }

  private String statement(String statement) {
    String name = TAG.matcher(statement).replaceFirst("$1");
    raw = name.equals("raw");
    return switch (name) {
      // transformers' generation tag only marks the assistant's text for training.
      case "raw", "endraw", "generation", "endgeneration" -> "";
      case String known when TAGS.contains(known) ->
          "{% " + name + " " + statement.substring(name.length()) + " %}";
      default -> throw new TemplateException("the tag '" + name + "' is not supported");
    };
  }

  private TemplateException unclosed() {
    long line = source.substring(0, position).lines().count();
    return new TemplateException("the tag that opens on line " + line + " is not closed");
  }
}
