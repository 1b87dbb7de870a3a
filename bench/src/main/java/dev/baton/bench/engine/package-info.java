/** Measures a back end's prefill and decode rates. */
@NullMarked
package dev.baton.bench.engine;

import org.jspecify.annotations.NullMarked;
