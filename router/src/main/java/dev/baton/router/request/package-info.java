/** Turns a request's JSON into a typed request, or into an error that names the field. */
@NullMarked
package dev.baton.router.request;

import org.jspecify.annotations.NullMarked;
