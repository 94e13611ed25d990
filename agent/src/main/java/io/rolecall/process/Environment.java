package io.rolecall.process;

import java.util.Map;
import java.util.Optional;

/** The process's environment variables, as a value that tests can replace. An empty variable counts as unset. */
@FunctionalInterface
public interface Environment {

    Optional<String> get(String name);

    static Environment of(Map<String, String> variables) {
        return name ->
                Optional.ofNullable(variables.get(name)).map(String::strip).filter(value -> !value.isEmpty());
    }

    default boolean isTrue(String name) {
        return get(name).filter("true"::equalsIgnoreCase).isPresent();
    }
}
