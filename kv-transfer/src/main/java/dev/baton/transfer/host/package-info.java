/** What a host and a process's settings allow, and so why a path is out of reach. */
@NullMarked
package dev.baton.transfer.host;

import org.jspecify.annotations.NullMarked;
