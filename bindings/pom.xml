<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.gatun</groupId>
    <artifactId>gatun-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>gatun-bindings</artifactId>
  <name>Gatun bindings</name>
  <description>MPI, CUDA and UCX from Java, through the foreign function API</description>

  <dependencies>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-simple</artifactId>
      <version>${slf4j.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <!-- A compilation of its own keeps the linters off jextract's output. -->
          <execution>
            <id>compile-generated</id>
            <phase>process-sources</phase>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <compileSourceRoots>${project.basedir}/src/generated/java</compileSourceRoots>
              <proc>none</proc>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <!-- The solver's tests launch jobs with the helpers in dev.gatun.testing. -->
          <execution>
            <goals>
              <goal>test-jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
