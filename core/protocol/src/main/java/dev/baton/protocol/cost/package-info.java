/** The cost model: how long a node's forward passes take. Nodes, routers and the planner ask it. */
@NullMarked
package dev.baton.protocol.cost;

import org.jspecify.annotations.NullMarked;
