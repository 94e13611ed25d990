package io.rolecall.lab.it;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Marks a test of what only the native executable has, such as its heap or its archive. */
@EnabledIfSystemProperty(named = "rolecall.native", matches = "true", disabledReason = "run scripts/test --all")
@Retention(RetentionPolicy.RUNTIME)
@interface NativeOnly {}
