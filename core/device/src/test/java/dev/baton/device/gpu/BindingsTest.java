package dev.baton.device.gpu;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.baton.device.DeviceKind;
import dev.baton.device.Gpu;
import dev.baton.device.GpuDouble;
import dev.baton.device.GpuTools;
import dev.baton.device.Multiplier;
import dev.baton.device.Precision;
import dev.baton.device.binding.Library;
import dev.baton.device.binding.Toolkit;
import java.lang.foreign.MemoryLayout;
import java.lang.reflect.Field;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.platform.commons.support.HierarchyTraversalMode;
import org.junit.platform.commons.support.ReflectionSupport;

/**
 * Compares the bindings with what the vendors publish. Binding to a real library checks the
 * symbols, and the headers check the size of each parameter and the constants.
 */
class BindingsTest {
  private static final Map<String, Integer> CUDA =
      Map.ofEntries(
          entry("CUDA_ERROR_OUT_OF_MEMORY", Driver.OUT_OF_MEMORY),
          entry("CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED", Driver.PEER_ACCESS_ALREADY_ENABLED),
          entry("CUDA_ERROR_NOT_READY", Driver.NOT_READY),
          entry("CU_STREAM_NON_BLOCKING", Driver.STREAM_NON_BLOCKING),
          entry("CU_IPC_MEM_LAZY_ENABLE_PEER_ACCESS", Driver.IPC_LAZY_PEER_ACCESS),
          entry("CU_EVENT_DISABLE_TIMING", Driver.EVENT_NO_TIMING),
          entry("CU_STREAM_CAPTURE_MODE_THREAD_LOCAL", Driver.CAPTURE_THREAD_LOCAL),
          entry("CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT", Cuda.MULTIPROCESSOR_COUNT),
          entry("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR", Cuda.CAPABILITY_MAJOR),
          entry("CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR", Cuda.CAPABILITY_MINOR),
          entry("CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES", Cuda.MAX_DYNAMIC_SHARED_BYTES),
          entry("CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT", Cuda.SHARED_MEMORY_CARVEOUT),
          entry("sizeof(CUtensorMap)", Cuda.TENSOR_MAP_BYTES),
          entry("CU_TENSOR_MAP_DATA_TYPE_UINT16", Cuda.TENSOR_MAP_UINT16),
          entry("CU_TENSOR_MAP_SWIZZLE_128B", Cuda.TENSOR_MAP_SWIZZLE_128B),
          entry("CU_TENSOR_MAP_L2_PROMOTION_L2_128B", Cuda.TENSOR_MAP_L2_PROMOTION_128B),
          entry("sizeof(CUlaunchConfig)", LaunchConfig.BYTES),
          entry("__builtin_offsetof(CUlaunchConfig, hStream)", LaunchConfig.STREAM),
          entry("__builtin_offsetof(CUlaunchConfig, attrs)", LaunchConfig.ATTRIBUTES),
          entry("__builtin_offsetof(CUlaunchConfig, numAttrs)", LaunchConfig.ATTRIBUTE_COUNT),
          entry("sizeof(CUlaunchAttribute)", LaunchConfig.ATTRIBUTE_BYTES),
          entry("__builtin_offsetof(CUlaunchAttribute, value)", LaunchConfig.ATTRIBUTE_VALUE),
          entry(
              "CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION",
              LaunchConfig.PROGRAMMATIC_SERIALIZATION));

  private static final Map<String, Integer> HIP =
      Map.ofEntries(
          entry("hipErrorOutOfMemory", Driver.OUT_OF_MEMORY),
          entry("hipErrorPeerAccessAlreadyEnabled", Driver.PEER_ACCESS_ALREADY_ENABLED),
          entry("hipErrorNotReady", Driver.NOT_READY),
          entry("hipStreamNonBlocking", Driver.STREAM_NON_BLOCKING),
          entry("hipEventDisableTiming", Driver.EVENT_NO_TIMING),
          entry("hipStreamCaptureModeThreadLocal", Driver.CAPTURE_THREAD_LOCAL),
          entry("hipDeviceAttributeMultiprocessorCount", Hip.MULTIPROCESSOR_COUNT),
          entry("hipMemcpyDefault", Hip.COPY_BY_ADDRESS));

  /** Debian's headers are too old for these. */
  private static final Map<String, Integer> NEWER_HIP =
      Map.ofEntries(
          entry("hipIpcMemLazyEnablePeerAccess", Driver.IPC_LAZY_PEER_ACCESS),
          entry("sizeof(hipDeviceProp_t)", Hip.PROPERTIES_BYTES),
          entry("offsetof(gcnArchName)", Hip.ARCHITECTURE_OFFSET),
          entry("HIP_R_32F", ColumnMajorMultiplier.type(Precision.F32)),
          entry("HIP_R_16F", ColumnMajorMultiplier.type(Precision.F16)),
          entry("HIP_R_16BF", ColumnMajorMultiplier.type(Precision.BF16)),
          entry("HIPBLAS_OP_N", HipblasMultiplier.OP_N),
          entry("HIPBLAS_OP_T", HipblasMultiplier.OP_T),
          entry("HIPBLAS_COMPUTE_32F", HipblasMultiplier.COMPUTE_32F),
          entry("HIPBLAS_GEMM_DEFAULT", HipblasMultiplier.ANY_ALGORITHM),
          entry("HIPBLAS_ATOMICS_NOT_ALLOWED", HipblasMultiplier.NO_ATOMICS));

  @Test
  void cudaMatchesTheDriversStubAndItsHeader() {
    Driver cuda = Driver.of(GpuTools.toolkit(DeviceKind.CUDA));

    assertMatches("cuda.h", "targets/x86_64-linux/include", signatures(cuda), CUDA);
  }

  @Test
  void hipMatchesTheRuntimeAndItsHeader() {
    Driver hip = Driver.of(GpuTools.toolkit(DeviceKind.ROCM));

    assertMatches("hip/hip_runtime_api.h", "debian/usr/include", signatures(hip), HIP);
  }

  @Test
  void aWrongSizeOrConstantWouldNotMatch() {
    GpuTools.path("");
    assertThatThrownBy(() ->
            assertMatches(
                "hip/hip_runtime_api.h",
                "debian/usr/include",
                Map.of("hipMalloc", List.of(8L, 4L)),
                Map.of("hipErrorNotReady", 34)))
        .hasMessageContainingAll("failed: hipMalloc", "failed: hipErrorNotReady");
  }

  @Test
  void hipItsCompilerAndHipblasMatchAmdsCurrentDeclarations() throws Exception {
    Toolkit rocm = GpuTools.toolkit(DeviceKind.ROCM);
    var rtc = Class.forName("dev.baton.device.compiler.Rtc").getDeclaredConstructors()[0];
    rtc.setAccessible(true);
    Map<String, Object> facts = new HashMap<>(HIP);
    facts.putAll(NEWER_HIP);
    facts.putAll(signatures(Driver.of(rocm)));
    facts.putAll(signatures(rtc.newInstance(DeviceKind.ROCM, rocm.compiler(6))));
    try (Gpu gpu = GpuDouble.open(DeviceKind.ROCM, 0);
        Multiplier hipblas = gpu.newMultiplier()) {
      facts.putAll(signatures(hipblas));
    }

    String amd =
        GpuTools.run(
            "",
            GpuTools.path("bin/python"),
            Path.of(getClass().getResource("amd_facts.py").toURI()).toString(),
            GpuTools.path("amd"));

    assertThat(facts).containsKeys("hipblasGemmEx", "hiprtcGetCode", "hipModuleLaunchKernel");
    assertThat(
            facts.entrySet().stream()
                .map(Object::toString)
                .filter(fact -> !amd.contains(fact + "\n")))
        .isEmpty();
  }

  @Test
  void theRealRuntimeGivesItsReleaseAndSaysWhyItHasNoDevice() {
    assumeFalse(Files.exists(Path.of("/dev/kfd")));
    Toolkit rocm = GpuTools.toolkit(DeviceKind.ROCM);

    assertThat(Driver.of(rocm).release()).isEqualTo(6);
    assertThat(GpuDevice.count(rocm)).isZero();
    assertThatThrownBy(() -> GpuDevice.open(rocm, 0))
        .hasMessageContainingAll("no ROCm device", "/dev/kfd");
  }

  /**
   * The sizes of the parameters of each function that it has bound, by the function's name in C.
   */
  private static Map<String, List<Long>> signatures(Object bindings) {
    Map<String, List<Long>> found = new HashMap<>();
    for (Field field :
        ReflectionSupport.findFields(
            bindings.getClass(),
            it -> it.getType() == Library.Function.class,
            HierarchyTraversalMode.TOP_DOWN)) {
      var function =
          (Library.Function)
              ReflectionSupport.tryToReadFieldValue(field, bindings).toOptional().orElseThrow();
      found.put(
          function.name().replace("R0600", ""),
          function.parameters().stream().map(MemoryLayout::byteSize).toList());
    }
    assertThat(found).isNotEmpty();
    return found;
  }

  private static void assertMatches(
      String header,
      String folder,
      Map<String, List<Long>> signatures,
      Map<String, Integer> constants) {
    StringBuilder source =
        new StringBuilder(
            """
            #include <%s>
            template <int... SIZE, typename Status, typename... Parameter>
            constexpr bool takes(Status (*)(Parameter...)) {
              return sizeof(Status) == 4 && ((sizeof(Parameter) == SIZE) && ...);
            }
            """
                .formatted(header));
    signatures.forEach((name, sizes) ->
        source.append(
            "static_assert(takes<%s>(%s), \"%2$s\");\n"
                .formatted(sizes.toString().replaceAll("[\\[\\]]", ""), name)));
    constants.forEach((name, value) ->
        source.append("static_assert(%s == %d, \"%1$s\");\n".formatted(name, value)));
    GpuTools.run(
        source.toString(),
        "g++",
        "-std=c++17",
        "-fsyntax-only",
        "-D__HIP_PLATFORM_AMD__",
        "-D__HIP_DISABLE_CPP_FUNCTIONS__",
        "-I" + GpuTools.path(folder),
        "-xc++",
        "-");
  }
}
