/** What the tests, the demo, the benchmarks and the build share. Everything here stays on loopback. */
@NullMarked
package io.rolecall.lab;

import org.jspecify.annotations.NullMarked;
