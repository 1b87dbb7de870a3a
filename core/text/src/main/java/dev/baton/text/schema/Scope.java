package dev.baton.text.schema;

import java.util.function.ToIntFunction;

/**
 * What the rule for an array or an object is made from.
 *
 * @param values gives the rule for a member
 */
record Scope(
    Syntax syntax,
    Negation negation,
    KeyPatterns patterns,
    Scalars scalars,
    ToIntFunction<Member> values) {}
