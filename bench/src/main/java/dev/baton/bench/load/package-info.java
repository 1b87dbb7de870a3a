/** Loads, and how well a server met them, whether it is real or simulated. */
@NullMarked
package dev.baton.bench.load;

import org.jspecify.annotations.NullMarked;
