/** Splits a model's layers over devices, and moves a pass's activations from each to the next. */
@NullMarked
package dev.baton.engine.stage;

import org.jspecify.annotations.NullMarked;
