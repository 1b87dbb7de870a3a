/**
 * Holds answers to their grammars. A parse is a set of stacks; the parses met so far are the states
 * of an automaton that grows as it is used, and each state's mask is made once.
 */
@NullMarked
package dev.baton.engine.grammar;

import org.jspecify.annotations.NullMarked;
