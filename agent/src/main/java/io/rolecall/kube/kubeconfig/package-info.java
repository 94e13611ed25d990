/** Finds the apiserver and the credentials for it, from a pod's service account or from kubeconfigs as kubectl reads them. */
@NullMarked
package io.rolecall.kube.kubeconfig;

import org.jspecify.annotations.NullMarked;
