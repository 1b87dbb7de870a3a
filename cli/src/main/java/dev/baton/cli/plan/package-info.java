/** The {@code plan} command. */
@NullMarked
package dev.baton.cli.plan;

import org.jspecify.annotations.NullMarked;
