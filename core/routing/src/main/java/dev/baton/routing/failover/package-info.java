/** Carries one answer across as many attempts as it takes. */
@NullMarked
package dev.baton.routing.failover;

import org.jspecify.annotations.NullMarked;
