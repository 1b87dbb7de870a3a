package dev.baton.engine;

import dev.baton.protocol.Logprobs;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a pass has brought one sequence.
 *
 * @param computed the KV of [0, computed) stands; any beyond it is that of rejected guesses
 * @param scores of the prompt's next tokens
 * @param picks the new tokens
 * @param stuck why the answer's grammar lets it go no further, if so
 */
record Outcome(
    int computed,
    List<Logprobs> scores,
    List<OutputProcessor.Pick> picks,
    @Nullable String stuck) {}
