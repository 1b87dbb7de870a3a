/** What prefill and decode nodes share: settings, start-up, status and control streams. */
@NullMarked
package dev.baton.node;

import org.jspecify.annotations.NullMarked;
