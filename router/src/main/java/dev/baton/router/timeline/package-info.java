/** When and where each request spent its time. Histograms and traces are made from this. */
@NullMarked
package dev.baton.router.timeline;

import org.jspecify.annotations.NullMarked;
