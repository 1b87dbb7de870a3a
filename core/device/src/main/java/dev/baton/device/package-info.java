/** Memory and ordered work on the host or on a GPU, with no vendor's names in the interfaces. */
@NullMarked
package dev.baton.device;

import org.jspecify.annotations.NullMarked;
