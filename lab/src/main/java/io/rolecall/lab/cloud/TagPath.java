package io.rolecall.lab.cloud;

import io.rolecall.core.facts.Cloud;
import java.util.Map;

/** The ways in which tags reach an agent, each with the fake and the settings that exercise it. */
public enum TagPath {
    AWS_IMDS("AWS IMDS", Cloud.AWS),
    EC2_API("EC2 API", Cloud.AWS),
    AZURE_IMDS("Azure IMDS", Cloud.AZURE),
    RESOURCE_MANAGER("Resource Manager", Cloud.AZURE),
    GCE_METADATA("GCE metadata", Cloud.GCE),
    COMPUTE_API("Compute API", Cloud.GCE);

    private final String title;
    private final Cloud cloud;

    TagPath(String title, Cloud cloud) {
        this.title = title;
        this.cloud = cloud;
    }

    public Cloud cloud() {
        return cloud;
    }

    public String title() {
        return title;
    }

    public FakeCloud start(Map<String, String> tags) {
        if (cloud == Cloud.GCE) {
            return new FakeGce(tags, this == COMPUTE_API);
        }
        if (cloud == Cloud.AZURE) {
            return new FakeAzure(tags);
        }
        FakeAws aws = new FakeAws(tags);
        aws.tagsInImds = this == AWS_IMDS;
        return aws;
    }

    /** The top of a rules file. */
    public String settings() {
        return "version: 1\n"
                + (this == RESOURCE_MANAGER
                        ? "azure: {tags: api}\n"
                        : this == COMPUTE_API ? "gce: {tags: labels}\n" : "");
    }
}
