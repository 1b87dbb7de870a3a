/** Asks a running router for an answer. */
@NullMarked
package dev.baton.cli.check;

import org.jspecify.annotations.NullMarked;
