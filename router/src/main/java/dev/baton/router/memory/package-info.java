/** Shares the router's memory among requests, so that no load exhausts it. */
@NullMarked
package dev.baton.router.memory;

import org.jspecify.annotations.NullMarked;
