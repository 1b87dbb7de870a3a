/** Lending over HTTP: a borrower's orders, renewals and commits, and their rehearsal. */
@NullMarked
package dev.baton.prefill;

import org.jspecify.annotations.NullMarked;
