/** Measures a router with no nodes behind it. */
@NullMarked
package dev.baton.bench.router;

import org.jspecify.annotations.NullMarked;
