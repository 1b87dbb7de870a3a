package dev.baton.text.schema;

import dev.baton.protocol.grammar.Grammar;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses an ECMAScript regular expression into a term. */
final class Regex {
  private static final int MAX_LENGTH = 4096;
  private static final int MAX_NESTING = 32;
  private static final Pattern COUNT = Pattern.compile("\\{(\\d+)(,(\\d*))?}");
  private static final Pattern NAME = Pattern.compile("\\?P?<\\w+>");

  /**
   * An anchor or a lookahead constrains all that follows it, so a piece is a function of that.
   *
   * @param looksAround whether it holds an anchor or a lookahead
   */
  private record Piece(UnaryOperator<Term> before, boolean looksAround) {}

  private final RegexReader in;
  private final Terms terms;

  private Regex(RegexReader in, Terms terms) {
    this.in = in;
    this.terms = terms;
  }

  /** The strings in which the pattern is found. */
  static Term parse(String pattern, Terms terms, Budget budget) {
    Term found = read(pattern, terms, budget).before.apply(terms.all);
    boolean anchored =
        found.form instanceof Term.Concat concat && concat.head().equals(terms.start);
    return anchored ? found : terms.concat(terms.all, found);
  }

  /** The strings that the pattern matches from end to end. */
  static Term whole(String pattern, Terms terms, Budget budget) {
    return read(pattern, terms, budget).before.apply(terms.empty);
  }

  private static Piece read(String pattern, Terms terms, Budget budget) {
    if (pattern.length() > MAX_LENGTH) {
      throw budget.refusal("is longer than " + MAX_LENGTH + " characters");
    }
    budget.spend(pattern.length());
    RegexReader in = new RegexReader(pattern, budget);
    Piece whole = new Regex(in, terms).alternatives(0);
    if (!in.isAtEnd()) {
      throw in.malformed();
    }
    return whole;
  }

  private Piece alternatives(int nesting) {
    if (nesting > MAX_NESTING) {
      throw in.unsupported("groups nested over " + MAX_NESTING + " deep");
    }
    List<Piece> ways = new ArrayList<>();
    do {
      ways.add(sequence(nesting));
    } while (in.take("|"));
    return new Piece(
        rest -> terms.or(ways.stream().map(way -> way.before.apply(rest)).toArray(Term[]::new)),
        ways.stream().anyMatch(Piece::looksAround));
  }

  private Piece sequence(int nesting) {
    List<Piece> pieces = new ArrayList<>();
    while (!in.isAtEnd() && !in.sees("|") && !in.sees(")")) {
      pieces.add(quantified(atom(nesting)));
    }
    return new Piece(
        rest -> {
          Term whole = rest;
          for (Piece piece : pieces.reversed()) {
            whole = piece.before.apply(whole);
          }
          return whole;
        },
        pieces.stream().anyMatch(Piece::looksAround));
  }

  private Piece quantified(Piece atom) {
    if (in.take("?")) {
      return repeated(atom, 0, 1);
    }
    if (in.take("*")) {
      return repeated(atom, 0, Grammar.UNBOUNDED);
    }
    if (in.take("+")) {
      return repeated(atom, 1, Grammar.UNBOUNDED);
    }
    Matcher count = in.take(COUNT);
    if (count == null) {
      return atom;
    }
    int least = times(count.group(1));
    return repeated(atom, least, count.group(2) == null ? least : times(count.group(3)));
  }

  private int times(String digits) {
    if (digits.length() > 9) {
      throw in.unsupported("a count of over nine digits");
    }
    return digits.isEmpty() ? Grammar.UNBOUNDED : Integer.parseInt(digits);
  }

  private Piece repeated(Piece atom, int least, int most) {
    in.take("?"); // A lazy repeat finds the same strings.
    if (least > most) {
      throw in.malformed();
    }
    if (least == 0 && most == 1) {
      return new Piece(rest -> terms.or(atom.before.apply(rest), rest), atom.looksAround);
    }
    if (atom.looksAround) {
      throw in.unsupported("an anchor or a lookahead in a repeated group");
    }
    return plain(terms.repeat(atom.before.apply(terms.empty), least, most));
  }

  private Piece atom(int nesting) {
    if (in.take("^")) {
      return new Piece(rest -> terms.concat(terms.start, rest), true);
    }
    if (in.take("$")) {
      return new Piece(
          rest ->
              rest.hasEmpty(false) && rest.hasEmpty(true)
                  ? terms.empty
                  : terms.and(terms.empty, rest),
          true);
    }
    return in.take("(") ? group(nesting) : plain(terms.chars(in.characters()));
  }

  private Piece group(int nesting) {
    boolean requires = in.take("?=");
    boolean forbids = !requires && in.take("?!");
    if (!requires && !forbids && !in.take("?:") && in.take(NAME) == null && in.sees("?")) {
      throw in.unsupported("a lookbehind or a flag");
    }
    Piece inner = alternatives(nesting + 1);
    if (!in.take(")")) {
      throw in.malformed();
    }
    if (!requires && !forbids) {
      return inner;
    }
    Term ahead = inner.before.apply(terms.all);
    return new Piece(rest -> terms.and(requires ? ahead : terms.not(ahead), rest), true);
  }

  private Piece plain(Term term) {
    return new Piece(rest -> terms.concat(term, rest), false);
  }
}
