/** Turns a typed request into the token ids and limits that nodes work from. */
@NullMarked
package dev.baton.router.prompt;

import org.jspecify.annotations.NullMarked;
