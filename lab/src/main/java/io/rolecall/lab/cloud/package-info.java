/** Fakes of AWS and Azure at the HTTP level, and the environment that keeps an agent away from the real ones. */
@NullMarked
package io.rolecall.lab.cloud;

import org.jspecify.annotations.NullMarked;
