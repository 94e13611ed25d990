package io.rolecall.daemon.controller;

import io.rolecall.daemon.reconcile.DefaultSafetyContract;
import io.rolecall.daemon.reconcile.SimulatedCluster;

class ControllerDefaultSafetyTest extends DefaultSafetyContract {
    @Override
    protected SimulatedCluster newCluster(int seed) {
        return new SimulatedController(seed, SimulatedCluster.RULES);
    }
}
