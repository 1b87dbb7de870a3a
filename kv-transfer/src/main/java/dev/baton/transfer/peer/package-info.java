/** How two processes meet over a socket, whichever path their bytes then take. */
@NullMarked
package dev.baton.transfer.peer;

import org.jspecify.annotations.NullMarked;
