/**
 * What every path shares: reads are checked, merged, cut into pieces, counted and completed here.
 */
@NullMarked
package dev.baton.transfer.read;

import org.jspecify.annotations.NullMarked;
