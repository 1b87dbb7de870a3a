package dev.baton.text.jinja;

import com.hubspot.jinjava.el.ext.ExtendedParser;
import com.hubspot.jinjava.el.ext.NamedParameter;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import jinjava.de.odysseus.el.tree.impl.Builder;
import jinjava.de.odysseus.el.tree.impl.Scanner;
import jinjava.de.odysseus.el.tree.impl.Scanner.ScanException;
import jinjava.de.odysseus.el.tree.impl.Scanner.Symbol;
import jinjava.de.odysseus.el.tree.impl.ast.AstNode;
import org.jspecify.annotations.Nullable;

/**
 * Jinjava's parser, with Python's literals, subscripts and calls. None of them uses reflection, so
 * a template cannot reach a Java method.
 */
abstract class ValueParser extends ExtendedParser {
  ValueParser(Builder builder, String expression) {
    super(builder, expression);
  }

  @Override
  protected Scanner createScanner(String expression) {
    return new PythonScanner(expression);
  }

  @Override
  protected @Nullable AstNode value() throws ScanException, ParseException {
    AstNode value = atom();
    while (value != null && (at(".") || at("["))) {
      value = consumeToken().getSymbol() == Symbol.DOT ? member(value) : subscript(value);
    }
    return value;
  }

  /** Whether the next token is this keyword or mark, and not a string that spells it. */
  final boolean at(String word) {
    return getToken().getSymbol() != Symbol.STRING && word.equals(getToken().getImage());
  }

  final boolean accept(String word) throws ScanException, ParseException {
    boolean found = at(word);
    if (found) {
      consumeToken();
    }
    return found;
  }

  /** A call's arguments, or none if no parenthesis follows. */
  final List<AstNode> arguments() throws ScanException, ParseException {
    return accept("(") ? elements(")") : List.of();
  }

  private @Nullable AstNode atom() throws ScanException, ParseException {
    if (getToken().getSymbol() == Symbol.IDENTIFIER) {
      return name(consumeToken().getImage());
    }
    if (getToken().getSymbol() == Symbol.STRING) {
      StringBuilder adjacent = new StringBuilder();
      while (getToken().getSymbol() == Symbol.STRING) {
        adjacent.append(consumeToken().getImage());
      }
      return Computed.constant(adjacent.toString());
    }
    if (accept("(")) {
      return parenthesized();
    }
    return accept("[") ? list(elements("]")) : accept("{") ? entries() : literal();
  }

  private AstNode name(String name) throws ScanException, ParseException {
    if (name.equals("none") || name.equals("None")) {
      return Computed.constant(Nothing.NONE);
    }
    if (!at("(")) {
      return new Computed(_ -> Rendering.current().variable(name));
    }
    List<AstNode> arguments = arguments();
    return new Computed(value -> Functions.call(name, value.all(arguments)));
  }

  /** A tuple is a list here. */
  private AstNode parenthesized() throws ScanException, ParseException {
    AstNode first = expr(false);
    if (first != null && accept(",")) {
      List<AstNode> elements = elements(")");
      elements.addFirst(first);
      return list(elements);
    }
    consumeToken(Symbol.RPAREN);
    return first == null ? list(List.of()) : first;
  }

  private static AstNode list(List<AstNode> elements) {
    return new Computed(value -> value.all(elements));
  }

  private AstNode entries() throws ScanException, ParseException {
    Map<AstNode, AstNode> entries = new LinkedHashMap<>();
    while (!accept("}")) {
      AstNode key = expr(true);
      consumeToken(Symbol.COLON);
      entries.put(key, expr(true));
      separator("}");
    }
    return new Computed(value -> {
      Map<Object, Object> dict = new LinkedHashMap<>();
      entries.forEach((key, entry) -> dict.put(value.of(key), value.of(entry)));
      return dict;
    });
  }

  private List<AstNode> elements(String end) throws ScanException, ParseException {
    List<AstNode> elements = new ArrayList<>();
    while (!accept(end)) {
      if (getToken().getSymbol() == Symbol.IDENTIFIER && "=".equals(lookahead(0).getImage())) {
        String name = consumeToken().getImage();
        consumeToken();
        elements.add(Computed.of(expr(true), value -> new NamedParameter(name, value)));
      } else if (accept("**")) {
        elements.add(Computed.of(expr(true), Arguments.Spread::new));
      } else {
        elements.add(expr(true));
      }
      separator(end);
    }
    return elements;
  }

  private void separator(String end) throws ScanException, ParseException {
    if (!at(end)) {
      consumeToken(Symbol.COMMA);
    }
  }

  private AstNode member(AstNode owner) throws ScanException, ParseException {
    String name = consumeToken().getImage();
    if (!at("(")) {
      return Computed.of(owner, value -> Subscripts.member(value, name));
    }
    List<AstNode> arguments = arguments();
    return new Computed(
        value -> Methods.call(value.of(owner), name, Arguments.of(value.all(arguments))));
  }

  private AstNode subscript(AstNode owner) throws ScanException, ParseException {
    AstNode start = bound();
    if (accept("]")) {
      return Computed.of(owner, start, Subscripts::item);
    }
    consumeToken(Symbol.COLON);
    AstNode stop = bound();
    AstNode step = accept(":") ? bound() : Computed.constant(Nothing.NONE);
    consumeToken(Symbol.RBRACK);
    return new Computed(value ->
        Subscripts.slice(value.of(owner), value.of(start), value.of(stop), value.of(step)));
  }

  private AstNode bound() throws ScanException, ParseException {
    return Objects.requireNonNullElse(expr(false), Computed.constant(Nothing.NONE));
  }
}
