package dev.baton.it;

import java.io.IOException;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(OS.LINUX)
@Tag("slow")
class CpuClusterTest extends MappedClusterContract {
  CpuClusterTest() {
    super("shm", 64, 1);
  }

  @BeforeAll
  void start() throws IOException {
    start("cpu", Installation.TINY_MODEL, 256);
  }
}
