package dev.baton.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.baton.bench.Report;
import dev.baton.bench.kinds.KindsPlan;
import dev.baton.bench.serve.Server;
import dev.baton.bench.serve.ServerKinds;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

class ServerKindsTest {
  /** One stream, since two of the tiny model's might not overlap. */
  @Test
  void aRouterAnswersEveryKindToItsFullLength() throws IOException {
    Server router = new Server(SharedCluster.ONE_NODE.get().url.toString(), null);
    KindsPlan plan = new KindsPlan(Pattern.compile(""), 1, 64, List.of(100, 5000), 1);
    List<String> notices = new ArrayList<>();

    Report report = ServerKinds.run(router, null, plan, notices::add);

    assertThat(notices).singleElement().asString().startsWith("Left out scoring 5000 tokens");
    assertThat(report.rows())
        .extracting(Report.Row::name)
        .contains("schema, in all", "forced tool, in one", "scoring 100 tokens");
  }
}
