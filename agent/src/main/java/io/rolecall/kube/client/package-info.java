/** The connection to an apiserver, and fabric8's {@code KubernetesClient} on top of it. Start at {@code ApiServer}. */
@NullMarked
package io.rolecall.kube.client;

import org.jspecify.annotations.NullMarked;
