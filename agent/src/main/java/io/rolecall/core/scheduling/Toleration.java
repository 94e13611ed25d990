package io.rolecall.core.scheduling;

import io.rolecall.core.node.Key;

/**
 * A pod's toleration. An empty key or effect stands for all.
 *
 * @param timeLimited whether it has {@code tolerationSeconds}, after which a NoExecute taint evicts the pod all the same
 */
public record Toleration(String key, boolean anyValue, String value, String effect, boolean timeLimited) {

    boolean tolerates(Key.Taint taint, String taintValue) {
        return (key.isEmpty() || key.equals(taint.name()))
                && (effect.isEmpty() || effect.equals(taint.effect().id()))
                && (anyValue || value.equals(taintValue));
    }
}
