package dev.baton.it;

import static dev.baton.it.Chart.POD;
import static dev.baton.it.Chart.render;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

/** The values that the chart refuses, and some that only look wrong. */
@Tag("slow")
class ChartChecksTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          router: {replica: 3}                                         | replica
          pools: {default: {layout: pairs}}                            | /pools/default/layout
          router: {flags: {api-key: in-the-open}}                      | /router/flags/api-key
          pools: {default: {decode: {autoscaling: {enabled: true}}}}   | keda.prometheusUrl
          pools: {default: {layout: paired, disaggregate: never}}      | set layout to separate
          pools: {default: {disaggregate: always, prefill: {replicas: 0}}} | prefill.replicas
          pools: {default: {layout: auto, disaggregate: always, node: {replicas: 1}}} | node.replicas
          pools: {default: {layout: auto, decode: {devices: [0, 1]}}}  | decode.devices: move it to node
          pools: {big: {engine: vllm, podSelector: a, layout: auto}}   | /pools/big/layout
          pools: {default: {nodes: {flags: {gap-limit: 20}}}}          | set limits.gapMillis
          pools: {default: {decode: {nodesPerPod: 2}}}                 | needs layout auto
          pools: {default: {device: rocm, layout: auto, node: {resources: {limits: {amd.com/gpu: 8}}}}} | 1 of its 8 GPUs
          limits: {gapMillis: 20ms}                                    | /limits/gapMillis
          pools: {default: {engine: vllm}}                             | another name
          pools: {default: {enabled: false}}                           | no pool is enabled
          pools: {big: {podSelector: a}}                               | pools.big needs an engine
          pools: {big: {engine: vllm, model: m}}                       | needs a model and an image
          pools: {default: {model: m}, big: {engine: vllm, model: m, image: v}} | both serve m
          pools: {big-: {engine: vllm, podSelector: a}}                | big-
          pools: {big: {engine: baton}}                                | pools.big needs a model
          pools: {big: {engine: baton, model: m, gpusPerWorker: 2}}    | gpusPerWorker
          pools: {a-b: {engine: baton, model: m}, ab: {engine: baton, model: o}} | differ only in hyphens
          pools: {big: {engine: baton, model: m, offline: true}}       | need the same offline
          pools: {default: {servedModelName: [a, b]}, big: {engine: baton, model: b}} | both serve b
          pools: {big: {engine: vllm, podSelector: a, nodes: {autoscaling: {enabled: true}}}} | cannot scale
          pools: {b: {engine: sglang, image: s, model: m, servedModelName: [x, z]}} | one servedModelName
          commonLabels: {baton/pool: a}                                | /commonLabels
          httpRoute: {enabled: true}                                   | set httpRoute.parentRefs
          monitoring: {podMonitor: {enabled: true}}                    | networkPolicy.metricsFrom
          pools: {default: {nodes: {flags: {max-model-length: 8}}}}    | gets --max-model-length, which is no flag of `baton prefill`
          pools: {default: {nodes: {flags: {max-queued: 8}}}}          | move it to router.flags
          router: {flags: {kv-blocks: 8}}                              | move it to a pool's nodes.flags
          pools: {default: {nodes: {resources: {limits: {nvidia.com/gpu: 1}}}}} | set pools.default.device to cuda
          pools: {default: {decode: {resources: {limits: {nvidia.com/mig-1g.10gb: 1}}}}} | its device is cpu
          router: {resources: {limits: {amd.com/gpu: 1}}}              | routers would hold amd.com/gpu
          pools: {default: {device: cuda}}                             | set pools.default.prefill.resources.limits to {nvidia.com/gpu: 1}
          pools: {b: {engine: vllm, image: v, model: m}}               | or set pools.b.device to cpu
          pools: {default: {device: cuda, rdma: {enabled: true, resources: {nvidia.com/roce: 1}}}} | but no GPU
          pools: {default: {device: cuda, nodes: {resources: {limits: {amd.com/gpu: 1}}}}} | set pools.default.device to rocm
          pools: {default: {device: cuda, layout: paired, decode: {devices: [1, 2]}, pair: {resources: {limits: {nvidia.com/gpu: 2}}}}} | needs 3 GPUs for its ranks and has 2
          pools: {b: {engine: vllm, image: v, model: m, layout: paired, gpusPerWorker: 4, pair: {resources: {limits: {nvidia.com/gpu: 4}}}}} | needs 8 GPUs
          pools: {b: {engine: sglang, image: v, model: m, nodes: {flags: {tp-size: 2, pp-size: 2}, resources: {limits: {nvidia.com/gpu: "2"}}}}} | needs 4 GPUs
          """)
  void aMistakeIsNamed(String values, String message) {
    assertThatThrownBy(() -> render(values)).hasMessageContaining(message);
  }

  @Test
  void aGpuMayComeInOtherWaysThanAsAWholeCard() throws IOException {
    Map<String, JsonNode> objects =
        render(
            """
            batonPoolDefaults: {device: cuda, disaggregate: never}
            pools:
              default: {nodes: {resources: {limits: {nvidia.com/gpu: 0, example.com/nic: 1}}}}
              mig: {engine: baton, model: a, nodes: {resources: {limits: {nvidia.com/mig-3g.40gb: 1}}}}
              shared: {engine: baton, model: b, nodes: {resources: {limits: {nvidia.com/gpu.shared: 1}}}}
              renamed: {engine: baton, model: c, nodes: {devices: [0, 1], resources: {limits: {nvidia.com/h100: 2}}}}
              amd: {engine: baton, model: d, device: rocm, nodes: {resources: {limits: {amd.com/cpx_nps4: 1}}}}
              visible: {engine: baton, model: e, nodes: {extraEnv: [{name: NVIDIA_VISIBLE_DEVICES, value: all}]}}
              twice: {engine: baton, model: f, nodes: {devices: [0, 0], resources: {limits: {nvidia.com/gpu: 1}}}}
              attention:
                {engine: sglang, image: s, model: g, gpusPerWorker: 8,
                 nodes: {flags: {dp-size: 8, enable-dp-attention: true}, resources: {limits: {nvidia.com/gpu: 8}}}}
              dra:
                engine: baton
                model: h
                nodes:
                  devices: [0, 1]
                  resourceClaims: [{name: gpus, resourceClaimTemplateName: two}]
                  resources: {claims: [{name: gpus}]}
            """);

    assertThat(objects.get("Deployment/baton-dra-decode").at(POD + "/resourceClaims/0/name"))
        .hasToString("\"gpus\"");
  }
}
