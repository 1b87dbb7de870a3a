/**
 * {@code baton doctor}: what a host can do, tried in child processes, and the cure for the rest.
 */
@NullMarked
package dev.baton.cli.doctor;

import org.jspecify.annotations.NullMarked;
