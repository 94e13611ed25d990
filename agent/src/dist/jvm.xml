<?xml version="1.0" encoding="UTF-8"?>
<!-- The layout of the build for a JVM, in target/rolecall. The dependency plugin adds the libraries. -->
<assembly xmlns="http://maven.apache.org/ASSEMBLY/2.2.0">
  <id>jvm</id>
  <formats>
    <format>dir</format>
  </formats>
  <includeBaseDirectory>false</includeBaseDirectory>
  <files>
    <file>
      <source>src/dist/rolecall</source>
      <outputDirectory>bin</outputDirectory>
      <filtered>true</filtered>
      <fileMode>0755</fileMode>
    </file>
    <!-- kubectl runs a program of this name as `kubectl rolecall`. -->
    <file>
      <source>src/dist/rolecall</source>
      <outputDirectory>bin</outputDirectory>
      <destName>kubectl-rolecall</destName>
      <filtered>true</filtered>
      <fileMode>0755</fileMode>
    </file>
    <file>
      <source>target/rolecall-agent.jar</source>
      <outputDirectory>lib</outputDirectory>
    </file>
    <file>
      <source>target/THIRD-PARTY-NOTICES.txt</source>
    </file>
  </files>
</assembly>
