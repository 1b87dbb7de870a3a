/** OpenAI's Responses API: its bodies, its items and events, and the responses that it keeps. */
@NullMarked
package dev.baton.router.responses;

import org.jspecify.annotations.NullMarked;
