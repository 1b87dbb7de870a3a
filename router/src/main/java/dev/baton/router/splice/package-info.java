/** Reads and changes the members of a JSON object in place, without parsing their values. */
@NullMarked
package dev.baton.router.splice;

import org.jspecify.annotations.NullMarked;
