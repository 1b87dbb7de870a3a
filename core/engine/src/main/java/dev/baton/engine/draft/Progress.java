package dev.baton.engine.draft;

import dev.baton.engine.backend.Slice;

/**
 * What one pass has done for one sequence.
 *
 * @param kept the positions that it computed, without those of rejected guesses, and with the
 *     drafter's one table
 * @param firstRow how many positions of other sequences came before them in the pass
 * @param lent whether another node will read even a partial block
 */
public record Progress(Slice kept, int firstRow, boolean lent, DraftProgress draftProgress) {}
