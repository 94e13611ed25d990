/** {@code plan}, which shows what the rules would do. The preview itself is made by {@code cli.preview}. */
@NullMarked
package io.rolecall.command.plan;

import org.jspecify.annotations.NullMarked;
