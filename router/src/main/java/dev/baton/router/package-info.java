/** The router's start-up and settings. */
@NullMarked
package dev.baton.router;

import org.jspecify.annotations.NullMarked;
