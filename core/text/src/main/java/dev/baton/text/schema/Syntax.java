package dev.baton.text.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.baton.protocol.grammar.Grammar;
import dev.baton.protocol.grammar.Rules;

/** What all the parts of one grammar are made from, and the punctuation of JSON. */
final class Syntax {
  /** Whitespace is bounded, or a small model can fill its answer with it. */
  private static final int MAX_INDENT = 32;

  final Budget budget;
  final Rules rules;
  final Terms terms;
  final Derivatives derivatives;
  final Formats formats;
  final Automata plain;

  /** For the inside of a JSON string. */
  final Automata escaped;

  /** One character of a JSON string, in any spelling. */
  final int character;

  final int space;
  final int colon;
  final int comma;

  Syntax(Budget budget) {
    this.budget = budget;
    rules = new Rules(budget::grow);
    terms = new Terms(budget);
    derivatives = new Derivatives(terms, budget);
    formats = new Formats(terms, budget);
    Utf8 utf8 = new Utf8(rules, budget);
    Escapes escapes = new Escapes(rules, utf8);
    plain = new Automata(rules, derivatives, utf8::oneOf);
    escaped = new Automata(rules, derivatives, escapes::oneOf);
    character = escapes.any();
    int indent = rules.repeat(utf8.oneOf(CodePoints.of(" \t")), 0, MAX_INDENT);
    int newLine = rules.sequence(rules.repeat(text("\n"), 1, 2), indent);
    space = rules.choice(text(""), text(" "), newLine);
    colon = rules.sequence(text(":"), space);
    comma = rules.sequence(text(","), space);
  }

  private Syntax(Syntax free) {
    budget = free.budget;
    rules = free.rules;
    terms = free.terms;
    derivatives = free.derivatives;
    formats = free.formats;
    plain = free.plain;
    escaped = free.escaped;
    character = free.character;
    space = text("");
    colon = text(": ");
    comma = text(", ");
  }

  /** For the same grammar, with only the white space that a template's {@code tojson} writes. */
  Syntax asTemplatesWrite() {
    return new Syntax(this);
  }

  int text(String text) {
    budget.spend(text.length());
    if (!UTF_8.newEncoder().canEncode(text)) {
      throw budget.refusal("has a lone surrogate, which UTF-8 cannot hold");
    }
    return rules.text(text);
  }

  int quoted(int content) {
    return rules.sequence(rules.text("\""), content, rules.text("\""));
  }

  /** A JSON string whose characters match the term. */
  int string(Term term) {
    return quoted(
        term.equals(terms.all)
            ? rules.repeat(character, 0, Grammar.UNBOUNDED)
            : escaped.matching(term));
  }

  /** An array or an object. */
  int enclosed(String open, int content, boolean mayBeEmpty, String close) {
    int filled = rules.sequence(content, space);
    return rules.sequence(
        text(open), space, mayBeEmpty ? rules.optional(filled) : filled, text(close));
  }
}
