package dev.baton.it;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The module table of docs/architecture.md, held against the compiled classes. */
@Tag("slow")
class ModuleBoundaryTest {
  /** By package under {@code dev.baton}. A module may also use whatever these use. */
  private static final Map<String, List<String>> USES =
      Map.ofEntries(
          Map.entry("tls", List.of()),
          Map.entry("protocol", List.of("tls")),
          Map.entry("model", List.of()),
          Map.entry("device", List.of()),
          Map.entry("transfer", List.of("device", "tls")),
          Map.entry("engine", List.of("model", "device", "protocol")),
          Map.entry("handoff", List.of("engine", "transfer")),
          Map.entry("rpc", List.of("handoff")),
          Map.entry("text", List.of("model", "protocol")),
          Map.entry("routing", List.of("protocol")),
          Map.entry("router", List.of("routing", "text")),
          Map.entry("prefill", List.of("rpc")),
          Map.entry("decode", List.of("rpc")),
          Map.entry("node", List.of("prefill", "decode")),
          Map.entry("bench", List.of("routing", "handoff", "text")),
          Map.entry("cli", List.of("bench")));

  private static final JavaClasses PRODUCT =
      new ClassFileImporter()
          .withImportOption(location -> !location.contains("/test-classes/"))
          .importPackages("dev.baton");

  @Test
  void everyModuleIsInTheTable() {
    assertThat(PRODUCT.stream().map(type -> type.getPackageName().split("\\.", -1)[2]).distinct())
        .containsExactlyInAnyOrderElementsOf(USES.keySet());
  }

  @Test
  void aModuleUsesOnlyThoseBeneathIt() {
    for (String module : USES.keySet()) {
      Set<String> forbidden = new HashSet<>(USES.keySet());
      allow(module, forbidden);
      noClasses()
          .that()
          .resideInAPackage("dev.baton." + module + "..")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(
              forbidden.stream().map(m -> "dev.baton." + m + "..").toArray(String[]::new))
          .check(PRODUCT);
    }
  }

  @Test
  void springStaysAtTheEdges() {
    confine("org.springframework..", "router", "node");
    confine("reactor..", "router", "node", "rpc", "prefill", "decode");
  }

  @Test
  void vendorsStayBehindTheirInterfaces() {
    confine("org.openucx..", "transfer", "bench.transfer"); // which measures UCX by itself
    confine("dev.baton.device.gpu..", "device");
    confine("dev.baton.device.binding..", "device");
    confine("ai.djl..", "text");
  }

  @Test
  void everyPackageIsNullMarkedAndNamedForItsJob() {
    assertThat(PRODUCT.stream().map(JavaClass::getPackage).distinct())
        .filteredOn(pkg -> !pkg.getName().equals("dev.baton.transfer.nixl.capi")) // generated
        .allSatisfy(
            pkg -> assertThat(pkg.isAnnotatedWith(NullMarked.class)).as(pkg.getName()).isTrue());
    classes().should().resideOutsideOfPackages("..util..", "..impl..", "..common..").check(PRODUCT);
  }

  private static void allow(String module, Set<String> forbidden) {
    forbidden.remove(module);
    USES.get(module).forEach(used -> allow(used, forbidden));
  }

  private static void confine(String library, String... modules) {
    noClasses()
        .that()
        .resideOutsideOfPackages(
            List.of(modules).stream().map(m -> "dev.baton." + m + "..").toArray(String[]::new))
        .should()
        .dependOnClassesThat()
        .resideInAPackage(library)
        .check(PRODUCT);
  }
}
