package io.rolecall.kube.lease;

import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaderElectionRecord;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.rolecall.kube.client.ApiServer;
import io.rolecall.time.Clocks;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;

/**
 * fabric8's lock on a Lease, which also carries the leader's report and tells the {@link LeaderElection} how its requests fare.
 *
 * <p>fabric8 compares the holder's {@code renewTime} with its own wall clock, so a clock that is ahead would take the Lease from a
 * healthy leader. It is given the time at which this process first saw that renewal instead, as client-go does.
 */
final class ReportingLeaseLock extends LeaseLock {
    private final ApiServer api;
    private final Clocks clocks;
    private final LeaderElection.Observer observer;
    private final LeaseDeadline deadline;
    private @Nullable LeaseSpec lastSeen;
    private Instant firstSeen = Instant.MIN;

    ReportingLeaseLock(
            ApiServer api,
            ObjectMeta lease,
            String identity,
            Clocks clocks,
            LeaderElection.Observer observer,
            LeaseDeadline deadline) {
        super(lease, identity);
        this.api = api;
        this.clocks = clocks;
        this.observer = observer;
        this.deadline = deadline;
    }

    @Override
    protected LeaderElectionRecord toRecord(Lease lease) {
        LeaseSpec spec = requireNonNullElseGet(lease.getSpec(), LeaseSpec::new);
        Instant now = clocks.steady().instant();
        if (!spec.equals(lastSeen)) {
            lastSeen = spec;
            firstSeen = now;
        }
        String holder = requireNonNullElse(spec.getHolderIdentity(), "");
        if (!holder.isEmpty() && !holder.equals(identity())) {
            observer.reached();
        }
        ZonedDateTime renewed =
                clocks.wall().instant().minus(Duration.between(firstSeen, now)).atZone(ZoneOffset.UTC);
        return new LeaderElectionRecord(
                holder,
                Duration.ofSeconds(requireNonNullElse(spec.getLeaseDurationSeconds(), 0)),
                requireNonNullElse(spec.getAcquireTime(), renewed),
                renewed,
                requireNonNullElse(spec.getLeaseTransitions(), 0));
    }

    /** The Lease is written by a merge patch, which leaves a field that is null as it was. So to give it up is to write empty texts. */
    @Override
    protected Lease toResource(LeaderElectionRecord record, ObjectMetaBuilder metadata) {
        String report = isHolder(record) ? observer.report().encode() : "";
        Lease lease = super.toResource(record, metadata.addToAnnotations(LeaderReport.ANNOTATION, report));
        lease.getSpec().setHolderIdentity(isHolder(record) ? identity() : "");
        return lease;
    }

    @Override
    public synchronized LeaderElectionRecord get(KubernetesClient client) {
        try {
            return super.get(client);
        } catch (KubernetesClientException e) {
            throw noted(e);
        }
    }

    @Override
    public synchronized void create(KubernetesClient client, LeaderElectionRecord record) {
        write(record, () -> super.create(client, record));
    }

    @Override
    public synchronized void update(KubernetesClient client, LeaderElectionRecord record) {
        write(record, () -> super.update(client, record));
    }

    private void write(LeaderElectionRecord record, Runnable request) {
        Instant sent = clocks.steady().instant();
        try {
            request.run();
        } catch (KubernetesClientException e) {
            throw noted(e);
        }
        if (isHolder(record)) {
            deadline.renewed(sent);
        }
        observer.reached();
    }

    private boolean isHolder(LeaderElectionRecord record) {
        return identity().equals(record.getHolderIdentity());
    }

    private KubernetesClientException noted(KubernetesClientException failure) {
        // A conflict only means that another candidate was quicker.
        if (failure.getCode() != 409) {
            observer.failed(api.explain(failure));
        }
        return failure;
    }
}
