/** Runs attempts on the nodes until an answer is whole. */
@NullMarked
package dev.baton.router.dispatch;

import org.jspecify.annotations.NullMarked;
