/** What the JDK's HTTP client lacks: proxies from the environment, failover among a host's addresses, and PEM files. */
@NullMarked
package io.rolecall.net;

import org.jspecify.annotations.NullMarked;
