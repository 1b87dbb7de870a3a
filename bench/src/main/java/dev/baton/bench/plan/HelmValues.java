package dev.baton.bench.plan;

import dev.baton.bench.steps.NodeProfile;
import dev.baton.protocol.Wire;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A layout as values for the chart in {@code helm/baton}. */
final class HelmValues {

  private HelmValues() {}

  static String of(Plan plan, Layout layout) {
    NodeProfile.Subject node = plan.node();
    String comment =
        Pattern.compile("\\R")
            .splitAsStream(Table.heading(plan) + String.join("\n", plan.verdict()))
            .map(line -> "# " + line + "\n")
            .collect(Collectors.joining());
    return comment
        + String.format(
            Locale.ROOT,
            """
            limits:
              ttftMillis: %s
              gapMillis: %s
            pools:
              default:
                model: %s
                revision: %s
                device: %s
                layout: %s
                disaggregate: %s
                nodes:
                  resources: # add the memory that the weights and the pool need
                    %s
                  flags:
                    kv-blocks: %d
                    max-num-seqs: %d
                    max-num-batched-tokens: %d
            %s\
            """,
            plain(plan.limits().ttftMillis()),
            plain(plan.limits().gapMillis()),
            Wire.JSON.writeValueAsString(node.model()),
            Wire.JSON.writeValueAsString(node.revision()),
            node.device().name().toLowerCase(Locale.ROOT),
            layout.unpinned() ? "auto" : "separate",
            layout.mode(),
            resources(node),
            plan.sizes().kvBlocks(),
            plan.sizes().maxNumSeqs(),
            layout.maxNumBatchedTokens(),
            layout.unpinned()
                ? count("node", layout.decode())
                : count("prefill", layout.prefill()) + count("decode", layout.decode()));
  }

  private static String count(String role, int nodes) {
    return "    " + role + ":\n      replicas: " + nodes + "\n";
  }

  private static String plain(double millis) {
    return BigDecimal.valueOf(millis).stripTrailingZeros().toPlainString();
  }

  private static String resources(NodeProfile.Subject node) {
    return switch (node.device()) {
      case CPU -> "requests: {cpu: " + node.threads() + "}";
      case CUDA -> "limits: {nvidia.com/gpu: 1}";
      case ROCM -> "limits: {amd.com/gpu: 1}";
    };
  }
}
