package io.rolecall.command.doctor;

import io.rolecall.core.Text;
import io.rolecall.kube.client.ApiException;
import java.util.List;

/** The result of one check. The message of a failure or a warning ends with what to do about it. */
public record Check(String name, Result result, String message) {
    /** What came of it. A check that could not be made is skipped, and never passes. */
    public enum Result {
        PASS,
        WARN,
        FAIL,
        SKIPPED;

        public String word() {
            return Text.lowerAscii(name());
        }
    }

    /** Makes the checks of one name. */
    interface Probe {
        List<Finding> run() throws ApiException;
    }

    /** A check that has yet to get its name. */
    record Finding(Result result, String message) {}

    static List<Finding> pass(String message) {
        return List.of(new Finding(Result.PASS, message));
    }

    static List<Finding> warn(String message) {
        return List.of(new Finding(Result.WARN, message));
    }

    static List<Finding> fail(String message) {
        return List.of(new Finding(Result.FAIL, message));
    }

    /** The failure for a request that RBAC refuses to Rolecall's own service account. */
    static List<Finding> lacksRight(String refusal) {
        return fail("the service account lacks one of its rights: " + refusal
                + "; upgrade the release, so that its roles and their bindings are made again");
    }

    static List<Finding> skip(String message) {
        return List.of(new Finding(Result.SKIPPED, message));
    }
}
