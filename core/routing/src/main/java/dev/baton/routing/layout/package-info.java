/** Chooses how many nodes compute prompts for the others, from what the nodes report. */
@NullMarked
package dev.baton.routing.layout;

import org.jspecify.annotations.NullMarked;
