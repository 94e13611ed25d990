package io.rolecall.cli.facts;

import io.rolecall.cloud.TagSelection;
import io.rolecall.cloud.local.Collector;
import io.rolecall.cloud.providers.Clouds;
import io.rolecall.core.facts.Cloud;
import io.rolecall.core.facts.Facts;
import io.rolecall.core.facts.Source;
import io.rolecall.core.node.NodeState;
import io.rolecall.core.node.Syntax;
import io.rolecall.process.Environment;
import io.rolecall.process.HostName;
import java.io.IOException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Reads the cloud of the machine that a command runs on, once. */
public record LocalFacts(Clouds clouds, Environment environment) {
    /** Looks up the Node's providerID, if the cloud cannot be told without it. */
    public interface ProviderId {
        String get() throws IOException;
    }

    /** Whether the command runs in the agent's pod on this Node, or has been told to act as if it did. */
    public boolean isInPodOn(String nodeName) {
        return environment.get("NODE_NAME").equals(Optional.of(nodeName));
    }

    /**
     * Whether the Node is this very machine. Its metadata is asked only if there is evidence that it is in the Node's cloud,
     * since a Node's providerID says nothing about a laptop.
     */
    public boolean isThisMachine(NodeState node) {
        if (isInPodOn(node.name())) {
            return true;
        }
        Optional<Cloud> named = Clouds.named(node.providerId());
        if (named.isEmpty()) {
            return HostName.get()
                    // Either may lack the domain, but two domains that differ mean two machines.
                    .filter(host -> host.equals(node.name())
                            || host.equals(Syntax.firstLabel(node.name()))
                            || Syntax.firstLabel(host).equals(node.name()))
                    .isPresent();
        }
        if (!clouds.mayBeOn(named.get())) {
            return false;
        }
        Collector collector = clouds.open(named.get());
        collector.readDue(_ -> EnumSet.of(Source.METADATA));
        return collector
                .facts()
                .machine()
                .known()
                .filter(machine -> machine.isNamedBy(node.providerId()))
                .isPresent();
    }

    public Facts read(ProviderId providerId, Function<Cloud, TagSelection> tags, Function<Facts, Set<Source>> needs)
            throws IOException {
        Optional<Cloud> cloud = clouds.detect("");
        if (cloud.isEmpty()) {
            cloud = clouds.detect(providerId.get());
        }
        if (cloud.isEmpty()) {
            return Facts.unread(cloud)
                    .afterFailure(
                            "nothing says that this machine is in a cloud; name a Node with --node or use --all, give plan the facts with --tag, or set cloud in the rules file");
        }
        Collector collector = clouds.open(cloud.get(), tags.apply(cloud.get()));
        collector.readDue(needs);
        return collector.facts();
    }
}
