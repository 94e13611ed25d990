package io.rolecall.cloud.aws;

import static java.util.Objects.requireNonNullElse;

import io.rolecall.core.node.Syntax;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * How to ask EC2 for a Node's instance. Each part has been validated: a filter's value may hold wildcards, and a region
 * becomes part of a host's name.
 *
 * @param zone the zone or region that the Node claims, as it came; empty if it claims none
 * @param value an instance's id or, if {@code byName}, a private DNS name or its first label
 */
record InstanceAddress(String zone, boolean byName, String value) {
    private static final String ID = "i-[0-9a-f]{8,17}";
    private static final String IP_NAME = "ip(?:-[0-9]{1,3}){4}";
    private static final Pattern PROVIDER_ID =
            Pattern.compile("(?:aws:/{2,4}(?:(?<zone>[a-z0-9-]{1,40})/)?)?(?<id>" + ID + ")");
    private static final Pattern NODE_NAME = Pattern.compile("(?:(?<id>" + ID + ")|(?<ip>" + IP_NAME
            + "))(?:\\.(?<region>[a-z0-9-]+)\\.compute\\.internal|(?<east>\\.ec2\\.internal)|\\..*)?");

    /** A zone's region is its text up to the end of the first number, which holds for Local Zones too. */
    private static final Pattern REGION = Pattern.compile("^[a-z]+(?:-[a-z]+)+-[0-9]+");

    private static final String FIRST_REGION = "us-east-1";

    static boolean isAwsName(String nodeName) {
        return NODE_NAME.matcher(nodeName).matches();
    }

    /** Empty if the providerID is meant as AWS's and is malformed. With any other providerID, the Node's name is used. */
    static Optional<InstanceAddress> of(String nodeName, String providerId) {
        Matcher id = PROVIDER_ID.matcher(providerId);
        if (id.matches()) {
            return Optional.of(new InstanceAddress(requireNonNullElse(id.group("zone"), ""), false, id.group("id")));
        }
        if (providerId.startsWith("aws:") || providerId.startsWith("i-") || !Syntax.isSubdomain(nodeName)) {
            return Optional.empty();
        }
        Matcher name = NODE_NAME.matcher(nodeName);
        if (!name.matches()) {
            return Optional.of(new InstanceAddress("", true, nodeName));
        }
        String region = name.group("east") != null ? FIRST_REGION : requireNonNullElse(name.group("region"), "");
        return Optional.of(
                name.group("id") != null
                        ? new InstanceAddress(region, false, name.group("id"))
                        : new InstanceAddress(region, true, name.group("ip")));
    }

    /** The region that the Node claims, which may not exist. */
    Optional<String> claimedRegion() {
        return REGION.matcher(zone).results().findFirst().map(MatchResult::group);
    }

    /** The value for the filter. A name that is made of an address gets the region's own domain. */
    String filterValue(String region) {
        return byName && value.matches(IP_NAME) ? value + domain(region) : value;
    }

    static String domain(String region) {
        return region.equals(FIRST_REGION) ? ".ec2.internal" : "." + region + ".compute.internal";
    }
}
