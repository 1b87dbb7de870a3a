/** Which blocks of the KV pool are in use and what they hold. It handles integers only. */
@NullMarked
package dev.baton.engine.pool;

import org.jspecify.annotations.NullMarked;
