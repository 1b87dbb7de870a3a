/** Runs sequences on a back end: choose a batch, run it, record it. */
@NullMarked
package dev.baton.engine;

import org.jspecify.annotations.NullMarked;
