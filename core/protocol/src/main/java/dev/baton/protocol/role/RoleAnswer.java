package dev.baton.protocol.role;

import dev.baton.protocol.NodeStatus;
import org.jspecify.annotations.Nullable;

/**
 * What came of a {@link RoleOrder}.
 *
 * @param status the node's, after the order
 * @param refusal why nothing has changed, with the cure if there is one; null if it was obeyed
 */
public record RoleAnswer(NodeStatus status, @Nullable String refusal) {}
