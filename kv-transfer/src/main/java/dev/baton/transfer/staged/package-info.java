/**
 * The staged path: bytes cross a plain socket, through one host buffer of fixed size on each side.
 */
@NullMarked
package dev.baton.transfer.staged;

import org.jspecify.annotations.NullMarked;
