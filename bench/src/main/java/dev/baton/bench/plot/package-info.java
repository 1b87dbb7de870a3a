/** Line plots, as SVG that needs no script, font or style sheet. */
@NullMarked
package dev.baton.bench.plot;

import org.jspecify.annotations.NullMarked;
