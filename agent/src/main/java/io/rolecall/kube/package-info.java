/** Everything that speaks to the apiserver for both the daemon and the commands, in the packages below this one. */
@NullMarked
package io.rolecall.kube;

import org.jspecify.annotations.NullMarked;
