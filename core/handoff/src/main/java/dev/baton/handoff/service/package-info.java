/** A node without its I/O: what it takes on, what it says of itself, and when it may exit. */
@NullMarked
package dev.baton.handoff.service;

import org.jspecify.annotations.NullMarked;
