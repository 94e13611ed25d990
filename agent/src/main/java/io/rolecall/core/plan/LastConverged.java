package io.rolecall.core.plan;

import io.rolecall.core.facts.Facts;
import io.rolecall.core.node.NodeState;

/** A Node and its facts at the last time that the Node had what the rules ask for. A process that starts while a plan waits takes the
 * Node as it is then. This lets a plan say what a tag used to be, and recognise drift in a key that the Node had before Rolecall came.
 */
public record LastConverged(Facts facts, NodeState node) {}
