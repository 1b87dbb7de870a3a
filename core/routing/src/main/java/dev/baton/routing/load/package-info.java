/** What a router knows of each boot from moment to moment: its work, its health and its links. */
@NullMarked
package dev.baton.routing.load;

import org.jspecify.annotations.NullMarked;
