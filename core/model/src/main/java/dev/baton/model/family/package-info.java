/** One file for each architecture: which blocks, in which order, from which names. */
@NullMarked
package dev.baton.model.family;

import org.jspecify.annotations.NullMarked;
