/** The node program: its settings, its start-up, and the server that holds both roles' routes. */
@NullMarked
package dev.baton.node;

import org.jspecify.annotations.NullMarked;
