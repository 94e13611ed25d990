/** What only the native executable needs: its heap, and the features that run while GraalVM builds it. */
@NullMarked
package io.rolecall.nativeimage;

import org.jspecify.annotations.NullMarked;
