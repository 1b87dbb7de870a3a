package dev.baton.engine.cpu;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.engine.backend.BackendSettings;
import dev.baton.engine.backend.KvLayout;
import dev.baton.model.block.CacheGroup;
import dev.baton.model.block.CacheSpec;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class KvPoolTest {
  /** 8 MiB a block of 64 tokens. */
  private static final List<CacheGroup> GROUPS =
      List.of(
          new CacheGroup(
              new CacheSpec(8, 128, OptionalInt.empty()), IntStream.range(0, 32).boxed().toList()));

  @ParameterizedTest(name = "{0}")
  @CsvSource({
    "1 GiB by default, , 2048, 64, 128",
    "more for one longest sequence, , 32768, 64, 512",
    "at most a quarter of the host, , 131072, 8, 256",
    "whatever was asked for, 5000, 2048, 8, 5000"
  })
  void sizesThePool(String rule, Integer asked, int maxLength, long hostGib, int blocks) {
    KvLayout layout =
        KvPool.layout(
            GROUPS, new BackendSettings(64, asked, 1, 512, 8, maxLength, 1), hostGib << 30);
    assertThat(layout.blockBytes()).isEqualTo(8 << 20);
    assertThat(layout.blocks()).as(rule).isEqualTo(blocks);
  }
}
