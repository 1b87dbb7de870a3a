/** {@code baton serve}: reads a line of vLLM's, and runs it as {@code baton up}. */
@NullMarked
package dev.baton.cli.serve;

import org.jspecify.annotations.NullMarked;
