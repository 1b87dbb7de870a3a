package dev.baton.router.pool;

import org.jspecify.annotations.Nullable;

/**
 * A name by which clients may ask for a model.
 *
 * @param maxModelLength null while it is not known
 */
public record ModelCard(String name, @Nullable Integer maxModelLength) {}
