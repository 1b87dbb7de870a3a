/** One-sided reads through NIXL's C API and its UCX back end. */
@NullMarked
package dev.baton.transfer.nixl;

import org.jspecify.annotations.NullMarked;
