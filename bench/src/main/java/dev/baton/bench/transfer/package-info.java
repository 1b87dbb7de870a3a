/** Reads from a second process on each path, beside what the hardware can do. */
@NullMarked
package dev.baton.bench.transfer;

import org.jspecify.annotations.NullMarked;
