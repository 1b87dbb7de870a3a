/** The router's HTTP routes. */
@NullMarked
package dev.baton.router.api;

import org.jspecify.annotations.NullMarked;
