package io.rolecall.daemon.reconcile;

class AgentsDefaultSafetyTest extends DefaultSafetyContract {
    @Override
    protected SimulatedCluster newCluster(int seed) {
        return new SimulatedFleet(SimulatedCluster.RULES);
    }
}
