/** A link's life: choosing its path, falling back, probing again, and checking its bytes. */
@NullMarked
package dev.baton.transfer.link;

import org.jspecify.annotations.NullMarked;
