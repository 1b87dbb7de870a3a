/** The UCX provider, through JUCX. */
@NullMarked
package dev.baton.transfer.ucx;

import org.jspecify.annotations.NullMarked;
