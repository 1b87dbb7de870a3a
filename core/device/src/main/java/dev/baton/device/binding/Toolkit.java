package dev.baton.device.binding;

import dev.baton.device.DeviceException;
import dev.baton.device.DeviceKind;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** CUDA or ROCm, wherever these environment variables say that it is. */
public record Toolkit(DeviceKind kind, Map<String, String> environment) {
  /** The first of the two for CUDA, and the second for ROCm. */
  public <T> T either(T cuda, T rocm) {
    return kind == DeviceKind.CUDA ? cuda : rocm;
  }

  public String name() {
    return either("CUDA", "ROCm");
  }

  /** NVIDIA's driver, or HIP's runtime. */
  public Library driver() {
    return find(either(
            List.of("libcuda.so.1"),
            List.of("libamdhip64.so.7", "libamdhip64.so.6", "libamdhip64.so")))
        .orElseThrow(() ->
            new DeviceException(
                either(
                    "this host has no CUDA device: libcuda.so.1 cannot be loaded. Install NVIDIA's driver (a container needs --gpus), or run with --device cpu",
                    "this host has no ROCm device: libamdhip64.so cannot be loaded. Install ROCm 6 or later"
                        + advice())));
  }

  /** The run-time compiler for a driver of this major release. */
  public Library compiler(int release) {
    return kind == DeviceKind.CUDA
        ? cudaPart("nvrtc", "nvidia-cuda-nvrtc", release)
        : rocmPart("hiprtc", release);
  }

  /** The matrix library for a driver of this major release. ROCm 6 has hipBLAS 2. */
  public Library matrices(int release) {
    return kind == DeviceKind.CUDA
        ? cudaPart("cublasLt", "nvidia-cublas", release)
        : rocmPart("hipblas", release - 4);
  }

  /** A variable's value; a blank one counts as unset. */
  public Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isBlank());
  }

  /** A driver runs the toolkits of earlier releases too. */
  Library cudaPart(String name, String wheel, int newestRelease) {
    List<String> files =
        Stream.of(13, 12)
            .filter(release -> release <= newestRelease)
            .map(release -> "lib%s.so.%d".formatted(name, release))
            .toList();
    return require(files, "the CUDA toolkit or pip's " + wheel);
  }

  /** A part of another release would bring a second runtime into the process. */
  Library rocmPart(String name, int version) {
    return require(
        List.of("lib%s.so.%d".formatted(name, version), "lib%s.so".formatted(name)),
        "ROCm's " + name);
  }

  /** What to give the loader, in order. */
  List<String> candidates(List<String> files) {
    List<String> folders = new ArrayList<>();
    Arrays.stream(variable(listVariable()).orElse("").split(File.pathSeparator))
        .filter(folder -> !folder.isEmpty())
        .forEach(folders::add);
    folders.add("");
    variable(homeVariable())
        .ifPresent(home -> folders.addAll(List.of(home + "/lib64", home + "/lib")));
    folders.add(usualHome() + either("/lib64", "/lib"));
    return folders.stream()
        .flatMap(folder -> files.stream().map(file -> Path.of(folder, file).toString()))
        .toList();
  }

  private Library require(List<String> files, String what) {
    return find(files)
        .orElseThrow(() ->
            new DeviceException(
                "cannot load %s. Install %s%s"
                    .formatted(String.join(" or ", files), what, advice())));
  }

  private Optional<Library> find(List<String> files) {
    return candidates(files).stream().flatMap(file -> Library.load(file).stream()).findFirst();
  }

  private String advice() {
    return " and, unless it is in %s or on the loader's path, set %s or list its folders in %s; or run with --device cpu"
        .formatted(usualHome(), homeVariable(), listVariable());
  }

  private String usualHome() {
    return either("/usr/local/cuda", "/opt/rocm");
  }

  private String homeVariable() {
    return either("CUDA_HOME", "ROCM_PATH");
  }

  private String listVariable() {
    return either("BATON_CUDA_LIB", "BATON_ROCM_LIB");
  }
}
