/** A Hugging Face model folder: its configuration, memory-mapped weights and vocabulary. */
@NullMarked
package dev.baton.model;

import org.jspecify.annotations.NullMarked;
