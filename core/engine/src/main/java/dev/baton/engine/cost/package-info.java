/**
 * How long this node's passes take: measuring that at the start, and learning it from each pass.
 */
@NullMarked
package dev.baton.engine.cost;

import org.jspecify.annotations.NullMarked;
