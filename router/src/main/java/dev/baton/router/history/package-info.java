/** Each pool's figures of the last minutes, which the console charts. */
@NullMarked
package dev.baton.router.history;

import org.jspecify.annotations.NullMarked;
