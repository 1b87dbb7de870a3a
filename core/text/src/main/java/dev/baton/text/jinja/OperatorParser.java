package dev.baton.text.jinja;

import com.hubspot.jinjava.el.ext.AdditionOperator;
import com.hubspot.jinjava.el.ext.OrOperator;
import com.hubspot.jinjava.el.ext.StringConcatOperator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.ast.AstBinary;
import jinjava.de.odysseus.el.tree.impl.ast.AstChoice;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/** Gives Jinjava's operators Jinja's precedence and Python's meaning. */
final class OperatorParser extends ValueParser {
  OperatorParser(Builder builder, String expression) {
    super(builder, expression);
    putExtensionHandler(
        StringConcatOperator.TOKEN,
        new ExtensionHandler(ExtensionPoint.ADD) {
          @Override
          public AstNode createAstNode(AstNode... sides) {
            return Computed.of(
                sides[0], sides[1], (a, b) -> Operators.add(Printing.str(a), Printing.str(b)));
          }
        });
  }

  @Override
  protected AstChoice createAstChoice(AstNode condition, AstNode yes, AstNode no) {
    return new AstChoice(
        Computed.of(condition, Values::isTrue), yes, Computed.of(no, Values::orUndefined));
  }

  @Override
  protected AstBinary createAstBinary(AstNode left, AstNode right, AstBinary.Operator operator) {
    AstNode python;
    if (operator.equals(AstBinary.AND) || operator.equals(OrOperator.OP)) {
      boolean decisive = operator.equals(OrOperator.OP);
      python =
          new Computed(value -> {
            Object first = value.of(left);
            return Values.isTrue(first) == decisive ? first : value.of(right);
          });
    } else if (operator.equals(AdditionOperator.OP)) {
      python = Computed.of(left, right, Operators::add);
    } else if (operator.equals(AstBinary.MUL)) {
      python = Computed.of(left, right, Operators::multiply);
    } else if (operator.equals(AstBinary.MOD)) {
      python = Computed.of(left, right, Operators::modulo);
    } else {
      return super.createAstBinary(left, right, operator);
    }
    return new AstBinary(left, right, (bindings, context, _, _) -> python.eval(bindings, context));
  }

  /** {@code not}, which binds more loosely than in Java, and a chain of comparisons. */
  @Override
  protected @Nullable AstNode eq(boolean required) throws ScanException, ParseException {
    if (accept("not")) {
      return Computed.of(Objects.requireNonNull(eq(true)), value -> !Values.isTrue(value));
    }
    AstNode left = add(required);
    AstNode chain = null;
    while (left != null && Stream.of("== != < <= > >= in not".split(" ")).anyMatch(this::at)) {
      boolean negated = accept("not");
      String test = consumeToken().getImage();
      AstNode right = add(true);
      AstNode link = test(left, test, List.of(right), negated);
      chain = chain == null ? link : createAstBinary(chain, link, AstBinary.AND);
      left = right;
    }
    return chain == null ? left : chain;
  }

  @Override
  protected @Nullable AstNode filter(boolean required) throws ScanException, ParseException {
    AstNode node = unary(required);
    while (node != null && (at("|") || at("is"))) {
      node = consumeToken().getImage().equals("|") ? filtered(node) : tested(node);
    }
    return node;
  }

  private AstNode filtered(AstNode input) throws ScanException, ParseException {
    String name = consumeToken().getImage();
    List<AstNode> arguments = arguments();
    return new Computed(
        value -> Filters.apply(name, value.of(input), Arguments.of(value.all(arguments))));
  }

  private AstNode tested(AstNode input) throws ScanException, ParseException {
    boolean negated = accept("not");
    String name = consumeToken().getImage();
    AstNode bare = at("(") ? null : value();
    List<AstNode> arguments = bare == null ? arguments() : List.of(bare);
    return test(input, name, arguments, negated);
  }

  private static AstNode test(
      AstNode input, String name, List<AstNode> arguments, boolean negated) {
    return new Computed(
        value -> Tests.holds(name, value.of(input), Arguments.of(value.all(arguments))) != negated);
  }
}
