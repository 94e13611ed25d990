/** Reads an Azure machine's facts from IMDS and from Resource Manager's Tags API. */
@NullMarked
package io.rolecall.cloud.azure;

import org.jspecify.annotations.NullMarked;
