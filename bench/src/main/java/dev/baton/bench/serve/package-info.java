/** Puts a load on any server of OpenAI's completions API, and reports what its clients saw. */
@NullMarked
package dev.baton.bench.serve;

import org.jspecify.annotations.NullMarked;
