/** Anthropic's Messages API: its bodies, its answers and its events. */
@NullMarked
package dev.baton.router.messages;

import org.jspecify.annotations.NullMarked;
