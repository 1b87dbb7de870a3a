/** The command that starts a soak's processes and prints its report. */
@NullMarked
package dev.baton.cli.soak;

import org.jspecify.annotations.NullMarked;
