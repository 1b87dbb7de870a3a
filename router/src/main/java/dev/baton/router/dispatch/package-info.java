/** Watches the nodes, and runs attempts on them until an answer is whole. */
@NullMarked
package dev.baton.router.dispatch;

import org.jspecify.annotations.NullMarked;
