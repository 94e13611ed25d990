<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rolecall</groupId>
    <artifactId>rolecall-parent</artifactId>
    <version>0.1.0</version>
  </parent>
  <artifactId>rolecall-fakes</artifactId>
  <name>Rolecall fakes</name>
  <description>Fake clouds on loopback, and helpers for running programs. The lab tests against them, and the distribution trains its class cache on them.</description>

  <dependencies>
    <dependency>
      <groupId>io.rolecall</groupId>
      <artifactId>rolecall-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <finalName>rolecall-fakes</finalName>
  </build>
</project>
