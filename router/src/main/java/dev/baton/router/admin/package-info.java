/** What probes, Prometheus and operators ask and order. */
@NullMarked
package dev.baton.router.admin;

import org.jspecify.annotations.NullMarked;
