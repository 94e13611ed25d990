/** Makes the distribution: one trimmed jar, a Java runtime, and a cache of the classes that a start loads. */
@NullMarked
package io.rolecall.distribution;

import org.jspecify.annotations.NullMarked;
