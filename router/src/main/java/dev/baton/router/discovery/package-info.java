/** The addresses of the nodes. Nothing else tells the router where to connect. */
@NullMarked
package dev.baton.router.discovery;

import org.jspecify.annotations.NullMarked;
