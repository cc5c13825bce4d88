/**
 * Scenarios as jqwik arbitraries, one file for each {@code --suite}. A {@code Batches} arbitrary gives calls, and each
 * {@code Variation} adds an id scheme, an awkward peer or a fault, so any of them can meet any batch. They are pure: the
 * same seed and server model give the same scenario.
 */
package dev.mcprace.workload;
