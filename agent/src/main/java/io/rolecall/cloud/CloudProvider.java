package io.rolecall.cloud;

import io.rolecall.core.facts.Cloud;
import io.rolecall.process.Environment;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;

/** Describes one cloud: how to recognise it, what can be set for it, and how to read it. */
public interface CloudProvider {
    /** Its name, and how it treats the names of tags. */
    Cloud cloud();

    /**
     * Whether this machine's firmware says that it is in this cloud.
     *
     * @param dmi gives a DMI attribute by its name, or empty text if there is none
     */
    boolean matchesDmi(UnaryOperator<String> dmi);

    /** Whether a Node's providerID has this cloud's form. */
    default boolean matchesProviderId(String providerId) {
        return providerId.startsWith(cloud().id() + ":");
    }

    /** The fields of the cloud's section in the rules file. */
    List<CloudOption> options();

    /** What to warn of when a rule imports the Cluster Autoscaler's tags under these settings, as a "which" clause. */
    default Optional<String> autoscalerImportWarning(CloudSettings settings) {
        return Optional.empty();
    }

    /** The environment variable that gives its metadata service another address. */
    String metadataVariable();

    /** Throws a usage error for a variable that would otherwise fail every read. */
    void checkEnvironment(Environment environment);

    /** A reader for the machine that this process runs on. */
    CloudReader openReader(CloudAccess access, TagSelection tags);

    /** Whether a Node's name has a form that only this cloud gives, for a Node whose providerID names no cloud. */
    default boolean matchesNodeName(String name) {
        return false;
    }

    /**
     * A reader of any machine's facts, with the caller's usual credentials.
     *
     * @param onThisCloud whether there is evidence that this process runs on one of the cloud's machines. Without it, the
     *     metadata service may not be asked for credentials.
     */
    BatchReader openBatchReader(CloudAccess access, boolean onThisCloud);

    /** Whether an agent could read what its rules need on a machine, and from where. */
    AgentAccess.Prediction predict(AgentAccess access);
}
