package io.rolecall.daemon.agent;

import io.micronaut.context.annotation.Factory;
import io.rolecall.core.rules.RuleSet;
import io.rolecall.daemon.DaemonOptions;
import io.rolecall.daemon.Mode;
import io.rolecall.daemon.observe.EventQueue;
import io.rolecall.daemon.reconcile.AdmissionPolicyCheck;
import io.rolecall.daemon.reconcile.FactSource;
import io.rolecall.daemon.reconcile.ReconcileSettings;
import io.rolecall.daemon.watch.NodeSelection;
import io.rolecall.kube.node.NodeDocument;
import io.rolecall.time.Signal;
import jakarta.inject.Singleton;

/** Connects the agent's options and its cloud to the beans that serve any mode. */
@Factory
final class AgentBeans {
    /** One Node changes seldom, so only a long outage of the Events API fills a queue this long. */
    private static final int AGENT_EVENTS = 100;

    @Singleton
    ReconcileSettings reconcileSettings(DaemonOptions options, RuleSet rules) {
        return new ReconcileSettings(rules, options.dryRun());
    }

    @Singleton
    NodeSelection selection(Mode.Agent mode) {
        return new NodeSelection.Named(mode.nodeName());
    }

    @Singleton
    EventQueue.Pacing eventPacing() {
        return new EventQueue.Pacing(AGENT_EVENTS, () -> false);
    }

    /** Raised when the Node or its facts change. */
    @Singleton
    Signal changed() {
        return new Signal();
    }

    /** Adds the policy check's problems to the facts, so that they are stored on the Node. */
    @Singleton
    FactSource facts(CloudPoller cloud, AdmissionPolicyCheck policyCheck, RuleSet rules) {
        return new FactSource() {
            @Override
            public LatestFacts factsFor(NodeDocument node) {
                return cloud.observe(node).with(policyCheck.problems(node.state(), rules));
            }

            @Override
            public void readAgain(NodeDocument node) {
                cloud.readAgain();
            }
        };
    }
}
