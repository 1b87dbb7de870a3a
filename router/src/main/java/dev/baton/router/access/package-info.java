/** The three secrets, and the guards that ask for them. */
@NullMarked
package dev.baton.router.access;

import org.jspecify.annotations.NullMarked;
