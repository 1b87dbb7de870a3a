/** Starting, replacing and supervising Baton's processes. */
@NullMarked
package dev.baton.cli.process;

import org.jspecify.annotations.NullMarked;
