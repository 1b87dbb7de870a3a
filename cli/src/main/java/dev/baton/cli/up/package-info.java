/** A whole cluster on this host. */
@NullMarked
package dev.baton.cli.up;

import org.jspecify.annotations.NullMarked;
