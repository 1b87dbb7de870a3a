/** The service that computes prompts and lends their blocks. */
@NullMarked
package dev.baton.prefill;

import org.jspecify.annotations.NullMarked;
