/** Watches vLLM's and SGLang's workers, and describes them to routing as if they were nodes. */
@NullMarked
package dev.baton.router.workers;

import org.jspecify.annotations.NullMarked;
