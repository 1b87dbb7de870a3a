/**
 * The parts that models are made of. A block holds its weights, declares its cache and calls {@link
 * dev.baton.model.block.Operators}; it knows no device. Blocks are records, so that their text
 * gives every setting for the fingerprint.
 */
@NullMarked
package dev.baton.model.block;

import org.jspecify.annotations.NullMarked;
