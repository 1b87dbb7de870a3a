/** Reads request bodies and works on them, so that no request waits behind costlier ones. */
@NullMarked
package dev.baton.router.intake;

import org.jspecify.annotations.NullMarked;
