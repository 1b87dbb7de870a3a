/** Turns a layout into orders for nodes, with one router steering and a decode node always left. */
@NullMarked
package dev.baton.routing.roles;

import org.jspecify.annotations.NullMarked;
