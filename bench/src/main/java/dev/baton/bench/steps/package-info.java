/** How long forward passes take: measuring that, saving it, and predicting any pass from it. */
@NullMarked
package dev.baton.bench.steps;

import org.jspecify.annotations.NullMarked;
