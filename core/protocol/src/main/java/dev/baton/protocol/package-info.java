/** What routers and nodes say to each other, and how they name blocks and models. */
@NullMarked
package dev.baton.protocol;

import org.jspecify.annotations.NullMarked;
