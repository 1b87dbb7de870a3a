/** Turns tokens into the text and the JSON of an answer. */
@NullMarked
package dev.baton.router.answer;

import org.jspecify.annotations.NullMarked;
