/** The pools of one router: each has a model, nodes of one kind and a routing of its own. */
@NullMarked
package dev.baton.router.pool;

import org.jspecify.annotations.NullMarked;
