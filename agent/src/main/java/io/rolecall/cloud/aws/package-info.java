/** Reads an EC2 instance's facts from IMDSv2 and from the EC2 and Auto Scaling APIs. */
@NullMarked
package io.rolecall.cloud.aws;

import org.jspecify.annotations.NullMarked;
