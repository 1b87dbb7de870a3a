/** The direct path: one-sided reads through a provider's driver, on a thread of its own. */
@NullMarked
package dev.baton.transfer.direct;

import org.jspecify.annotations.NullMarked;
