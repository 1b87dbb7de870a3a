/**
 * The forward pass on the CPU. Each output is summed in one fixed order, so its bits never depend
 * on the batch, the blocks, the threads or the JIT tier.
 */
@NullMarked
package dev.baton.engine.cpu;

import org.jspecify.annotations.NullMarked;
