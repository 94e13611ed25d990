<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.rolecall</groupId>
    <artifactId>rolecall-parent</artifactId>
    <version>${revision}</version>
  </parent>
  <artifactId>rolecall-lab</artifactId>
  <name>Rolecall lab</name>

  <properties>
    <rolecall.native>false</rolecall.native>
    <rolecall.node>false</rolecall.node>
    <rolecall.tags/>
    <rolecall.oneTest>false</rolecall.oneTest>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.rolecall</groupId>
      <artifactId>rolecall-agent</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <finalName>rolecall-lab</finalName>
    <plugins>
      <plugin>
        <artifactId>maven-failsafe-plugin</artifactId>
        <version>3.5.6</version>
        <configuration>
          <argLine>-XX:+UseSerialGC -XX:TieredStopAtLevel=1</argLine>
          <trimStackTrace>true</trimStackTrace>
          <systemPropertyVariables>
            <rolecall.root>${maven.multiModuleProjectDirectory}</rolecall.root>
            <rolecall.native>${rolecall.native}</rolecall.native>
          </systemPropertyVariables>
        </configuration>
        <executions>
          <execution>
            <id>apiserver</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <groups>${rolecall.tags}</groups>
            </configuration>
          </execution>
          <!-- These tests run in namespaces of their own, which the wrapper around the JVM makes. -->
          <execution>
            <id>real-node</id>
            <goals>
              <goal>integration-test</goal>
              <goal>verify</goal>
            </goals>
            <configuration>
              <skip>${rolecall.oneTest}</skip>
              <jvm>${project.basedir}/src/test/sandbox/bin/java</jvm>
              <includes>
                <include>**/RealNodeSuite.java</include>
              </includes>
              <environmentVariables>
                <JAVA_HOME>${java.home}</JAVA_HOME>
                <ROLECALL_NODE>${rolecall.node}</ROLECALL_NODE>
              </environmentVariables>
              <reportsDirectory>${project.build.directory}/real-node-reports</reportsDirectory>
              <summaryFile>${project.build.directory}/real-node-reports/summary.xml</summaryFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Failsafe would run the named test in both executions. -->
    <profile>
      <id>one-test</id>
      <activation>
        <property>
          <name>it.test</name>
        </property>
      </activation>
      <properties>
        <rolecall.oneTest>true</rolecall.oneTest>
      </properties>
    </profile>
  </profiles>
</project>
