/**
 * Flags. Each is also a {@code baton.*} property of the service that it reaches, and a variable.
 */
@NullMarked
package dev.baton.cli.options;

import org.jspecify.annotations.NullMarked;
