/** The mapped path: the peer's memory in this process's address space. */
@NullMarked
package dev.baton.transfer.mapped;

import org.jspecify.annotations.NullMarked;
