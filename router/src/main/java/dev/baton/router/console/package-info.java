/** Serves the console, whose files are in the resource folder {@code console}. */
@NullMarked
package dev.baton.router.console;

import org.jspecify.annotations.NullMarked;
