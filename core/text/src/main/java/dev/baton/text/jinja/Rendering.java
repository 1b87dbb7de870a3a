package dev.baton.text.jinja;

import com.hubspot.jinjava.Jinjava;
import com.hubspot.jinjava.interpret.JinjavaInterpreter;
import com.hubspot.jinjava.interpret.TemplateError;
import com.hubspot.jinjava.tree.Node;
import com.hubspot.jinjava.tree.TagNode;
import com.hubspot.jinjava.tree.parse.ExpressionToken;
import dev.baton.text.TemplateException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** One run of a template, on one thread. Unlike Jinjava's own, it ends at the first error. */
final class Rendering extends JinjavaInterpreter {
  /** A {@code break} or {@code continue} on its way out to its loop. */
  enum Jump {
    NONE,
    BREAK,
    CONTINUE
  }

  final Budget budget = new Budget();

  private final Expressions expressions;
  private Jump jump = Jump.NONE;

  Rendering(Jinjava jinjava, Expressions expressions) {
    super(jinjava, jinjava.getGlobalContextCopy(), jinjava.getGlobalConfig());
    this.expressions = expressions;
  }

  static Rendering current() {
    return (Rendering) getCurrent();
  }

  String run(List<Node> template) {
    try (var _ = closeablePushCurrent(this).get()) {
      return body(template);
    } catch (RuntimeException e) {
      throw explain(e, e.getMessage());
    } catch (StackOverflowError e) {
      throw new TemplateException("the template's macros call each other too deeply");
    }
  }

  /** Renders up to the end, or up to a jump. */
  String body(List<Node> nodes) {
    List<String> parts = new ArrayList<>();
    for (Node node : nodes) {
      if (jump == Jump.NONE) {
        parts.add(text(node));
      }
    }
    return join(parts);
  }

  /** A node's own {@code render} also keeps accounts that nothing here reads. */
  private String text(Node node) {
    if (node instanceof TagNode tag) {
      return tag.getTag().interpret(tag, this);
    }
    return node.getMaster() instanceof ExpressionToken output
        ? Printing.str(evaluate(output.getExpr()))
        : node.render(this).getValue();
  }

  /** Copies each part once, and a lone part not at all: one may be megabytes long. */
  String join(List<String> parts) {
    parts.removeIf(String::isEmpty);
    if (parts.size() < 2) {
      return parts.isEmpty() ? "" : parts.getFirst();
    }
    budget.requireLength(parts.stream().mapToLong(String::length).sum());
    return budget.spendOn(String.join("", parts));
  }

  void jump(Jump kind) {
    jump = kind;
  }

  Jump takeJump() {
    Jump taken = jump;
    jump = Jump.NONE;
    return taken;
  }

  Object evaluate(String expression) {
    return Values.orUndefined(expressions.evaluate(expression));
  }

  @Override
  public @Nullable Object resolveELExpression(String expression, int line) {
    return expressions.evaluate(expression);
  }

  void define(String name, Object value) {
    getContext().put(name, value);
  }

  Object variable(String name) {
    Object value = getContext().get(name);
    return Values.orUndefined(value != null ? value : getContext().getGlobalMacro(name));
  }

  @Override
  public String getAsString(@Nullable Object value) {
    return Printing.str(Values.orUndefined(value));
  }

  @Override
  public void addError(TemplateError error) {
    throw explain(error.getException(), error.getMessage());
  }

  /** Jinjava wraps what is thrown, but {@code raise_exception} must reach the user as written. */
  private static TemplateException explain(@Nullable Throwable thrown, @Nullable String otherwise) {
    for (Throwable cause = thrown; cause != null; cause = cause.getCause()) {
      if (cause instanceof TemplateException own) {
        return own;
      }
    }
    return new TemplateException(Objects.toString(otherwise, String.valueOf(thrown)));
  }
}
