/**
 * Guesses at the tokens to come, which the engine then verifies in one pass. A guess never changes
 * an answer, only how many passes it takes.
 */
@NullMarked
package dev.baton.engine.draft;

import org.jspecify.annotations.NullMarked;
