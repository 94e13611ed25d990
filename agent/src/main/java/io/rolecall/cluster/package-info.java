/**
 * How Rolecall is installed in a cluster. {@code Surveyor} reads that once into a {@code ClusterSurvey}, which tells every command
 * whether a Node is served, and whether Rolecall is at work there.
 */
@NullMarked
package io.rolecall.cluster;

import org.jspecify.annotations.NullMarked;
