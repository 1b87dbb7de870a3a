package dev.baton.text.jinja;

import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.lib.fn.MacroFunction;
import com.hubspot.jinjava.lib.tag.BreakTag;
import com.hubspot.jinjava.lib.tag.ContinueTag;
import com.hubspot.jinjava.lib.tag.IfTag;
import com.hubspot.jinjava.lib.tag.MacroTag;
import com.hubspot.jinjava.lib.tag.SetTag;
import com.hubspot.jinjava.lib.tag.Tag;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.TagToken;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Jinjava's tags, changed where they differ from Jinja's. */
final class Tags {
  private Tags() {}

  static List<Tag> all() {
    return List.of(new If(), new Loop(), new Break(), new Continue(), new Assign(), new Macro());
  }

  /** The nodes from a tag, or from one of its {@code elif} or {@code else}, up to the next. */
  record Branch(TagNode head, List<Node> body) {}

  static List<Branch> branches(TagNode tag) {
    List<Branch> branches = new ArrayList<>(List.of(new Branch(tag, new ArrayList<>())));
    for (Node child : tag.getChildren()) {
      if (child instanceof TagNode head && List.of("elif", "else").contains(head.getName())) {
        branches.add(new Branch(head, new ArrayList<>()));
      } else {
        branches.getLast().body().add(child);
      }
    }
    return branches;
  }

  /** Jinjava's takes the string "false" for false, and goes on after a {@code break}. */
  private static final class If extends IfTag {
    private final Map<TagNode, List<Branch>> branches = new ConcurrentHashMap<>();

    @Override
    public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
      Rendering rendering = (Rendering) interpreter;
      for (Branch branch : branches.computeIfAbsent(tag, Tags::branches)) {
        if (branch.head().getName().equals("else")
            || Values.isTrue(rendering.evaluate(branch.head().getHelpers()))) {
          return rendering.body(branch.body());
        }
      }
      return "";
    }
  }

  private static final class Break extends BreakTag {
    @Override
    public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
      ((Rendering) interpreter).jump(Rendering.Jump.BREAK);
      return "";
    }
  }

  private static final class Continue extends ContinueTag {
    @Override
    public String interpret(TagNode tag, JinjavaInterpreter interpreter) {
      ((Rendering) interpreter).jump(Rendering.Jump.CONTINUE);
      return "";
    }
  }

  /** Adds unpacking, as in {@code set head, tail = text.split(':', 1)}. */
  private static final class Assign extends SetTag {
    @Override
    public void executeSet(
        TagToken tag, JinjavaInterpreter interpreter, String[] names, List<?> values, boolean all) {
      boolean packed = names.length > 1 && values.size() == 1;
      super.executeSet(
          tag, interpreter, names, packed ? Values.items(values.getFirst()) : values, all);
    }
  }

  /** Keeps an argument that is left out from showing the caller's variable of that name. */
  private static final class Macro extends MacroTag {
    @Override
    @SuppressWarnings("NonApiType") // Jinjava's signature.
    protected MacroFunction constructMacroFunction(
        TagNode tag,
        JinjavaInterpreter interpreter,
        String name,
        LinkedHashMap<String, Object> defaults) {
      defaults.replaceAll((_, value) -> Values.orUndefined(value));
      return super.constructMacroFunction(tag, interpreter, name, defaults);
    }
  }
}
