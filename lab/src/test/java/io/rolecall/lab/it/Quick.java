package io.rolecall.lab.it;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/**
 * Marks the few tests that plain {@code scripts/test} runs on the build for a JVM: each command and each path to the tags once. The
 * others run with {@code --all}, on the native executable.
 */
@Tag("quick")
@Retention(RetentionPolicy.RUNTIME)
@interface Quick {}
