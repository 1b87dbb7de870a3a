/** Jinjava, extended until it renders as transformers' Jinja does. */
@NullMarked
package dev.baton.text.jinja;

import org.jspecify.annotations.NullMarked;
