Third-party software in Rolecall

This file grants no licence to Rolecall itself.

The native executable holds parts of OpenJDK and of GraalVM Community Edition, both under GPL-2.0-only WITH
Classpath-exception-2.0, and those parts of the libraries below that Rolecall can reach. That licence and the JDK's own
notices are in notices/jdk/, beside the notices that come in each library's jar. The build for a JVM holds the jars whole. Each
library's source is published beside its jar, under the Maven coordinates that are given.

<#list dependencyMap as entry>
${entry.key.groupId}:${entry.key.artifactId}:${entry.key.version}  (${entry.value?join(", ")})
</#list>

These libraries' licences ask for a copyright line, which their jars do not have:

ch.qos.logback: Copyright (C) QOS.ch. All rights reserved.
com.azure and com.microsoft.azure: Copyright (c) Microsoft Corporation. All rights reserved.
com.google.api: Copyright 2016 Google LLC
com.google.auth: Copyright 2014, Google Inc. All rights reserved.
com.google.re2j: Copyright (c) 2009 The Go Authors. All rights reserved.
<#list ["Apache-2.0", "BSD-3-Clause", "EPL-2.0", "LGPL-2.1-only", "MIT", "MIT-0"] as licence>

==================== ${licence} ====================

<#include licence + ".txt" parse=false>
</#list>
