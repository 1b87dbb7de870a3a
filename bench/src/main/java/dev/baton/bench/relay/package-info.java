/** Measures routers, Baton's and others', between the same clients and instant workers. */
@NullMarked
package dev.baton.bench.relay;

import org.jspecify.annotations.NullMarked;
