package io.rolecall.lab.cloud;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** An instance that only the fake's APIs show. It may be edited at any time. */
public final class Ec2Instance {
    public final String id;
    public final Map<String, String> tags;
    public volatile String privateName;
    public volatile String zone = "us-east-1a";
    public volatile String vpc = "vpc-0123456789abcdef0";
    public volatile String state = "running";
    public volatile String lifecycleState = "InService";
    public volatile boolean spot;
    public volatile boolean hasImds = true;
    public volatile boolean tagsInImds = true;
    public volatile int hopLimit = 1;
    public volatile boolean hasInstanceProfile = true;
    public volatile Instant launched = Instant.now().minus(Duration.ofHours(1));

    Ec2Instance(String id, String privateName, Map<String, String> tags) {
        this.id = id;
        this.privateName = privateName;
        this.tags = new ConcurrentHashMap<>(tags);
    }

    public String providerId() {
        return "aws:///" + zone + "/" + id;
    }

    @Nullable
    String group() {
        return tags.get("aws:autoscaling:groupName");
    }
}
