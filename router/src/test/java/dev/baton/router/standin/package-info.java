/** Stand-ins for vLLM's and SGLang's workers, which refuse any departure from their protocols. */
@NullMarked
package dev.baton.router.standin;

import org.jspecify.annotations.NullMarked;
