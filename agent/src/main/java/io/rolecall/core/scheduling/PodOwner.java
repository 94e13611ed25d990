package io.rolecall.core.scheduling;

/** An object that makes pods, whether or not any of them runs now. {@code kind} is such as CronJob. */
public record PodOwner(String kind, Workload pods) {}
