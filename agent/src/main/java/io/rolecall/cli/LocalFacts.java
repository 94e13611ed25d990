package io.rolecall.cli;

import io.rolecall.cloud.Collector;
import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.detect.Clouds;
import io.rolecall.config.RulesFile;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.support.Clocks;
import java.io.IOException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the cloud of the machine that a command runs on, once. */
final class LocalFacts {
    private LocalFacts() {}

    /** Looks up the Node's providerID, if the cloud cannot be told without it. */
    interface ProviderId {
        String get() throws IOException;
    }

    static Facts read(
            RulesFile file,
            Terminal terminal,
            Optional<String> nodeName,
            ProviderId providerId,
            Function<Cloud, TagSelection> tags,
            Function<Facts, Set<Source>> needs)
            throws IOException {
        try (Clouds clouds = new Clouds(file.cloud(), terminal.environment(), Clocks.system())) {
            Optional<Cloud> cloud = clouds.detect("");
            // A Node's providerID says nothing about a laptop,
            // whose metadata address must not be dialled on its account.
            if (cloud.isEmpty()
                    && nodeName.isPresent()
                    && (nodeName.equals(terminal.environment().get("NODE_NAME")) || clouds.hasMetadataOverride())) {
                cloud = clouds.detect(providerId.get());
            }
            if (cloud.isEmpty()) {
                return Facts.unread(cloud)
                        .afterFailure(
                                "nothing says that this machine is in a cloud; run this in the node's agent pod, give plan the facts with --tag, or set cloud in the rules file");
            }
            Collector collector = clouds.open(cloud.get(), tags.apply(cloud.get()));
            collector.readDue(needs);
            return collector.facts();
        }
    }
}
