package dev.lakehop.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
  private static final List<String> SERVICES = List.of("ingest", "aggregate", "writer", "exporter");
  private static final JavaClasses ALL =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages("dev.lakehop");

  private static String[] packages(Stream<String> names) {
    return names.map(name -> "dev.lakehop." + name + "..").toArray(String[]::new);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ingest", "aggregate", "writer", "exporter", "streaming", "lake", "pipeline"})
  void nothingButTheCommandLineDependsOnAService(String part) {
    noClasses()
        .that()
        .resideInAnyPackage(packages(Stream.of(part)))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(SERVICES.stream().filter(service -> !service.equals(part))))
        .check(ALL);
  }

  @Test
  void ingestAndAggregateCarryNoHudi() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(Stream.of("ingest", "aggregate", "streaming")))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage("org.apache.hudi..", "dev.lakehop.lake..")
        .check(ALL);
  }

  @Test
  void thePipelineFileIsReadWithoutAnyEngine() {
    noClasses()
        .that()
        .resideInAPackage("dev.lakehop.pipeline..")
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(
            "org.apache.spark..", "org.apache.kafka..", "org.apache.hudi..", "org.apache.hadoop..")
        .check(ALL);
  }
}
