/**
 * {@code doctor}, which finds out whether an installation would work on a cluster, or why it does not. It only reads, and makes dry
 * runs. Start at {@code Doctor}.
 */
@NullMarked
package io.rolecall.command.doctor;

import org.jspecify.annotations.NullMarked;
