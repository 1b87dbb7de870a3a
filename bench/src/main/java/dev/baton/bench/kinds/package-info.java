/** What each kind of request costs beside a plain one, on a bare engine or through a server. */
@NullMarked
package dev.baton.bench.kinds;

import org.jspecify.annotations.NullMarked;
