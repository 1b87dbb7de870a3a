/** The service that pulls blocks and generates, and can also prefill for itself. */
@NullMarked
package dev.baton.decode;

import org.jspecify.annotations.NullMarked;
