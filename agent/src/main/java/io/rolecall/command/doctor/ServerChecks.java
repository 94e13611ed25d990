package io.rolecall.command.doctor;

import io.rolecall.core.Text;
import io.rolecall.json.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Whether the apiserver is new enough, and serves the kinds of object that the installation has. */
record ServerChecks(Setup setup) {
    private static final int OLDEST_MINOR = 30;

    /** Which of the optional APIs the cluster serves. */
    record Apis(boolean validatingPolicies, boolean mutatingPolicies, boolean podMonitors, boolean openShift) {}

    List<Check.Finding> version(String version) {
        Matcher parts = Pattern.compile("v1\\.([0-9]{1,4})\\b.*").matcher(version);
        if (!parts.matches()) {
            return Check.skip(
                    "the server gives its version as " + Text.quote(version) + ", which is no version of Kubernetes 1");
        }
        String tooOld = "Kubernetes " + version + " is older than 1." + OLDEST_MINOR;
        return Integer.parseInt(parts.group(1)) >= OLDEST_MINOR
                ? Check.pass("Kubernetes " + version)
                : setup.hasPolicies()
                        ? Check.fail(
                                tooOld
                                        + ", and so cannot confine Rolecall to its own keys; upgrade it, or set admissionPolicy.enabled=false")
                        : Check.warn(tooOld + ", which is the oldest that Rolecall is tested on; upgrade it");
    }

    List<Check.Finding> apis(Apis apis) {
        List<Check.Finding> findings = new ArrayList<>();
        if (!setup.hasPolicies()) {
            findings.addAll(
                    Check.warn(
                            "the admission policy is off, so Rolecall's token can make any change to any Node; set admissionPolicy.enabled=true"));
        } else {
            findings.addAll(served(
                    "ValidatingAdmissionPolicy",
                    apis.validatingPolicies(),
                    "upgrade Kubernetes, or set admissionPolicy.enabled=false"));
        }
        if (setup.isOn("/injectGate") && !setup.isOn("/dryRun")) {
            findings.addAll(served(
                    "MutatingAdmissionPolicy",
                    apis.mutatingPolicies(),
                    "set injectGate=false, and have the kubelets register with the gate"));
        }
        if (setup.isOn("/podMonitor/enabled") || setup.isOn("/alerts/enabled")) {
            findings.addAll(served(
                    "the Prometheus Operator's API",
                    apis.podMonitors(),
                    "install the operator, or turn podMonitor and alerts off"));
        }
        if (setup.installed().isEmpty() && apis.openShift()) {
            // A dry run is judged by the caller's own SCCs, and so would not show this.
            boolean fits = !Json.text(setup.values(), "grantSCC").isEmpty()
                    || !(setup.hostNetwork() || setup.isOn("/fixedUser"));
            findings.addAll(
                    fits
                            ? Check.pass("the values suit OpenShift")
                            : Check.fail(
                                    "OpenShift admits neither the host's network nor a fixed user by default; set fixedUser=false and grantSCC=hostnetwork-v2"));
        }
        return findings;
    }

    private static List<Check.Finding> served(String kind, boolean isServed, String remedy) {
        return isServed
                ? Check.pass("the cluster serves " + kind)
                : Check.fail("the values need " + kind + ", which the cluster does not serve; " + remedy);
    }
}
