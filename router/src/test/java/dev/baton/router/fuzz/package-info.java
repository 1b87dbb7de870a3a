/** Seeded fuzzing of the parsers beneath the router, which is the first module to see them all. */
package dev.baton.router.fuzz;
