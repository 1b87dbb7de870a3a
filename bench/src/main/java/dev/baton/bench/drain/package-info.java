/** Measures what clients see when a decode node leaves in mid-answer. */
@NullMarked
package dev.baton.bench.drain;

import org.jspecify.annotations.NullMarked;
