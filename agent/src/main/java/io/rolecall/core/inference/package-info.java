/**
 * Drafts rules from the roles that a fleet already has, for {@code init}. {@link io.rolecall.core.inference.Inference} is the way in, and is a
 * pure function. It groups the Nodes by their traits, finds the simplest trait that explains each role, and makes rules of those.
 */
@NullMarked
package io.rolecall.core.inference;

import org.jspecify.annotations.NullMarked;
