/** Shows a pool that lies in several regions as one, however a peer has cut its own. */
@NullMarked
package dev.baton.handoff.region;

import org.jspecify.annotations.NullMarked;
