package dev.baton.router.nodes;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A revision of a pool's model that some node serves now.
 *
 * @param model its hub id or folder
 * @param revision null for a folder
 * @param nodes the ids of those that are up
 * @param since from when this router has seen it served without a break
 */
public record ServingRevision(
    String model, @Nullable String revision, String digest, List<String> nodes, Instant since) {}
