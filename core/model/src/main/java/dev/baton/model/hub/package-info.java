/** Fetches models from a Hugging Face hub into the cache that huggingface_hub also uses. */
@NullMarked
package dev.baton.model.hub;

import org.jspecify.annotations.NullMarked;
