/** From messages to token ids, and from token ids back to text. */
@NullMarked
package dev.baton.text;

import org.jspecify.annotations.NullMarked;
