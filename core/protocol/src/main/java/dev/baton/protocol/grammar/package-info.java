/** The grammars that a router compiles and a node holds an answer to. */
@NullMarked
package dev.baton.protocol.grammar;

import org.jspecify.annotations.NullMarked;
