package dev.baton.device;

/** Where memory lives. */
public enum DeviceKind {
  CPU,
  CUDA,
  ROCM
}
