/**
 * Compiles JSON Schemas to grammars. Every text of the grammar is valid under the schema, while of
 * the valid documents it keeps those of one layout. {@link dev.baton.text.schema.GrammarBuilder} is
 * the way in.
 */
@NullMarked
package dev.baton.text.schema;

import org.jspecify.annotations.NullMarked;
