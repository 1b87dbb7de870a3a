/** Errors as clients see them. */
@NullMarked
package dev.baton.router.error;

import org.jspecify.annotations.NullMarked;
