/** One thread owns some state, and others reach it through a bounded queue. */
@NullMarked
package dev.baton.engine.agent;

import org.jspecify.annotations.NullMarked;
