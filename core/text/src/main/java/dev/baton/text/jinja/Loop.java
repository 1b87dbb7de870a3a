package dev.baton.text.jinja;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.tag.ForTag;
import com.hubspot.jinjava.tree.TagNode;
import dev.baton.text.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Jinja's {@code for}: a fresh scope for each pass, an {@code if} clause and an {@code else}. */
final class Loop extends ForTag {
  private static final Pattern HEAD =
      Pattern.compile("\\s*\\(?([\\w\\s,]+?)\\)?\\s+in\\b(.*)", Pattern.DOTALL);
  private static final Pattern CLAUSE_PART =
      Pattern.compile(Source.STRING + "|[(\\[{}\\])]|\\bif\\b", Pattern.DOTALL);

  /** {@code condition} is empty if there is none. */
  private record Parsed(
      List<String> names, String items, String condition, List<Tags.Branch> branches) {}

  private final Map<TagNode, Parsed> loops = new ConcurrentHashMap<>();

  @Override
  public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
    Rendering rendering = (Rendering) interpreter;
    Parsed loop = loops.computeIfAbsent(tag, Loop::parse);
    List<?> items = items(rendering, loop);
    List<Tags.Branch> branches = loop.branches();
    if (items.isEmpty() && branches.size() > 1) {
      return rendering.body(branches.getLast().body());
    }
    List<String> passes = new ArrayList<>();
    long length = 0;
    for (int i = 0; i < items.size(); i++) {
      try (var _ = rendering.enterScope()) {
        bind(rendering, loop.names(), items.get(i));
        rendering.define("loop", position(items, i));
        passes.add(rendering.body(branches.getFirst().body()));
      }
      length += passes.getLast().length();
      rendering.budget.requireLength(length);
      if (rendering.takeJump() == Rendering.Jump.BREAK) {
        break;
      }
    }
    return rendering.join(passes);
  }

  private static Parsed parse(TagNode tag) {
    Matcher head = HEAD.matcher(tag.getHelpers());
    if (!head.matches()) {
      throw new TemplateException("expected 'for name in items', but found " + tag);
    }
    String clause = head.group(2);
    int split = topLevelIf(clause);
    return new Parsed(
        List.of(head.group(1).strip().split("\\s*,\\s*", -1)),
        split < 0 ? clause : clause.substring(0, split),
        split < 0 ? "" : clause.substring(split + "if".length()),
        Tags.branches(tag));
  }

  private static List<?> items(Rendering rendering, Parsed loop) {
    List<?> all = Values.items(rendering.evaluate(loop.items()));
    if (loop.condition().isEmpty()) {
      return all;
    }
    return all.stream()
        .filter(item -> {
          try (var _ = rendering.enterScope()) {
            bind(rendering, loop.names(), item);
            return Values.isTrue(rendering.evaluate(loop.condition()));
          }
        })
        .toList();
  }

  private static int topLevelIf(String clause) {
    int depth = 0;
    for (Matcher part = CLAUSE_PART.matcher(clause); part.find(); ) {
      String found = part.group();
      if (depth == 0 && found.equals("if")) {
        return part.start();
      }
      depth += "([{".contains(found) ? 1 : ")]}".contains(found) ? -1 : 0;
    }
    return -1;
  }

  private static void bind(Rendering rendering, List<String> names, Object item) {
    rendering.budget.spendOnPass();
    List<?> values = names.size() == 1 ? List.of(item) : Values.items(item);
    if (values.size() != names.size()) {
      throw new TemplateException("cannot unpack " + values.size() + " values into " + names);
    }
    for (int i = 0; i < names.size(); i++) {
      rendering.define(names.get(i), values.get(i));
    }
  }

  private static Map<String, Object> position(List<?> items, int i) {
    long length = items.size();
    return Map.of(
        "index",
        i + 1L,
        "index0",
        (long) i,
        "revindex",
        length - i,
        "revindex0",
        length - i - 1,
        "length",
        length,
        "first",
        i == 0,
        "last",
        i == length - 1,
        "previtem",
        i > 0 ? items.get(i - 1) : Nothing.UNDEFINED,
        "nextitem",
        i < length - 1 ? items.get(i + 1) : Nothing.UNDEFINED);
  }
}
