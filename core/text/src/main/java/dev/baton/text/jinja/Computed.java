package dev.baton.text.jinja;

import java.util.Arrays;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import jinjava.de.odysseus.el.tree.Bindings;
import jinjava.de.odysseus.el.tree.Node;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import jinjava.de.odysseus.el.tree.impl.ast.AstRightValue;
import jinjava.javax.el.ELContext;
import org.jspecify.annotations.Nullable;

/** A node of Jinjava's expression tree whose value a lambda computes. */
final class Computed extends AstRightValue {
  /** Evaluates other nodes, in the scope at hand. */
  record Operands(Bindings bindings, ELContext context) {
    Object of(AstNode node) {
      return Values.orUndefined(node.eval(bindings, context));
    }

    List<Object> all(List<AstNode> nodes) {
      Object[] values = new Object[nodes.size()];
      Arrays.setAll(values, i -> of(nodes.get(i)));
      return Arrays.asList(values);
    }
  }

  interface Rule {
    Object apply(Operands operands);
  }

  private final Rule rule;

  Computed(Rule rule) {
    this.rule = rule;
  }

  static AstNode constant(Object value) {
    return new Computed(_ -> value);
  }

  static AstNode of(AstNode operand, UnaryOperator<Object> operator) {
    return new Computed(value -> operator.apply(value.of(operand)));
  }

  static AstNode of(AstNode left, AstNode right, BinaryOperator<Object> operator) {
    return new Computed(value -> operator.apply(value.of(left), value.of(right)));
  }

  @Override
  public Object eval(Bindings bindings, ELContext context) {
    return rule.apply(new Operands(bindings, context));
  }

  @Override
  public void appendStructure(StringBuilder structure, Bindings bindings) {
    structure.append(rule);
  }

  @Override
  public int getCardinality() {
    return 0;
  }

  @Override
  public @Nullable Node getChild(int index) {
    return null;
  }
}
