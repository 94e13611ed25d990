/** Nodes on the wire: their stream, the format of Rolecall's record on them, their patches and their Events. */
@NullMarked
package io.rolecall.kube.node;

import org.jspecify.annotations.NullMarked;
