package dev.baton.cli;

import dev.baton.cli.options.JoinOptions;
import dev.baton.cli.options.MemberOptions;
import dev.baton.cli.options.ModelOptions;
import dev.baton.cli.options.NodeOptions;
import dev.baton.cli.options.PoolOptions;
import dev.baton.cli.options.PoolSetting;
import dev.baton.cli.options.Properties;
import dev.baton.cli.options.RouterOptions;
import dev.baton.cli.options.Secret;
import dev.baton.cli.options.ServedNames;
import dev.baton.cli.process.Exec;
import dev.baton.cli.process.Program;
import dev.baton.cli.up.Ports;
import dev.baton.protocol.Complaints;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** One service in the foreground. The service takes this process's place, and so its signals. */
final class RoleCommands {
  private RoleCommands() {}

  abstract static class Role implements Runnable {
    @Mixin ModelOptions model = new ModelOptions();
    @Mixin ServedNames names = new ServedNames();

    @Mixin MemberOptions member = new MemberOptions();

    @Option(
        names = "--port",
        paramLabel = "N",
        description = "For HTTP. Default: ${DEFAULT-VALUE}.")
    int port;

    @Spec CommandSpec spec = CommandSpec.create();

    private final Program program;

    Role(Program program, int defaultPort) {
      this.program = program;
      port = defaultPort;
    }

    @Override
    public void run() {
      Ports.requireListenable(Ports.address(member.host), "--port", port);
      List<String> typed = spec.root().commandLine().getParseResult().originalArgs();
      Exec.setVariable(Complaints.VARIABLE, Baton.complaints(spec, typed).asVariable());
      Secret.CLUSTER_TOKEN.with(member.clusterToken).forEach(Exec::setVariable);
      secrets().forEach(Exec::setVariable);
      Exec.replaceThisProcess(program.command(properties().arguments()));
    }

    Properties properties() {
      return Properties.of(this);
    }

    Map<String, String> secrets() {
      return Map.of();
    }
  }

  @Command(
      name = "router",
      description = {
        "Runs a router in the foreground.",
        "Nodes join it, or it finds them by --node-url, --decode-url, --pod-selector or --pools."
      },
      footer = {
        "%nExamples:",
        "  baton router --node-url http://127.0.0.1:8200,http://127.0.0.1:8201",
        "  baton router --prefill-url http://127.0.0.1:8100 --decode-url http://127.0.0.1:8200",
        "  baton router --model Qwen/Qwen3-8B --node-url http://a:8200 --pools small.model=Qwen/Qwen3-0.6B --pools small.node-url=http://b:8200",
        "  baton router --pool vllm --prefill-url http://p1:8000 --decode-url http://d1:8000"
      })
  static final class Router extends Role {
    @Mixin RouterOptions router = new RouterOptions();

    @Mixin PoolOptions pools = new PoolOptions();

    Router() {
      super(Program.ROUTER, 8000);
    }

    /** The router has the same default model, but beside further pools only one that was named. */
    @Override
    Properties properties() {
      // First, since reading the flags puts a spec with no command line in this one's place.
      boolean isNamed = spec.commandLine().getParseResult().hasMatchedOption("--model");
      Properties all = super.properties().withDefaults(PoolSetting.inVariables(System.getenv()));
      return isNamed ? all : all.without("model");
    }

    @Override
    Map<String, String> secrets() {
      Map<String, String> secrets = new HashMap<>(router.access.secrets());
      secrets.putAll(pools.secrets());
      return secrets;
    }
  }

  abstract static class Node extends Role {
    @Mixin NodeOptions node = new NodeOptions();
    @Mixin JoinOptions join = new JoinOptions();

    @Option(
        names = "--device-index",
        paramLabel = "N",
        description = "Which GPU, in place of --devices. Default: 0.")
    int deviceIndex;

    @Option(
        names = "--kv-port",
        paramLabel = "N",
        description =
            "For KV. Further stages, and then a drafter, take the next ports. Default: free ones.")
    int kvPort;

    Node(Program program, int defaultPort) {
      super(program, defaultPort);
    }
  }

  @Command(
      name = "node",
      description = {
        "Runs a node in the foreground, and leaves its role to the cluster.",
        "Name a router in --router-url, or give its address to a router as --node-url."
      },
      footer = {"%nExample:", "  baton node --model Qwen/Qwen3-0.6B --port 8200"})
  static final class Flexible extends Node {
    Flexible() {
      super(Program.NODE, 8200);
    }
  }

  @Command(
      name = "prefill",
      description = {
        "Runs a node in the foreground that is pinned to prefill.",
        "It computes prompts. Give its address to a router as --prefill-url."
      },
      footer = {"%nExample:", "  baton prefill --model Qwen/Qwen3-0.6B --port 8100"})
  static final class Prefill extends Node {
    Prefill() {
      super(Program.PREFILL, 8100);
    }
  }

  @Command(
      name = "decode",
      description = {
        "Runs a node in the foreground that is pinned to decode.",
        "It generates answers. Give its address to a router as --decode-url."
      },
      footer = {"%nExample:", "  baton decode --model Qwen/Qwen3-0.6B --port 8200"})
  static final class Decode extends Node {
    Decode() {
      super(Program.DECODE, 8200);
    }
  }
}
