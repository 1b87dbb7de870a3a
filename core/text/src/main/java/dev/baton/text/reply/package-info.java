/** Tells a chat answer's thinking, text and tool calls apart, as it is written. */
@NullMarked
package dev.baton.text.reply;

import org.jspecify.annotations.NullMarked;
