package dev.baton.device.gpu;

import static dev.baton.device.binding.Library.HANDLE;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.binding.Library;
import dev.baton.device.binding.Library.Function;
import java.lang.foreign.MemoryLayout;

/** The functions and constants of cublasLt.h that Baton uses. */
final class CublasLt {
  static final int COMPUTE_32F = 68;
  static final int DESC_TRANSA = 3;
  static final int OP_T = 1;
  static final int PREF_MAX_WORKSPACE_BYTES = 1;
  static final int PREF_REDUCTION_SCHEME_MASK = 3;
  static final int REDUCTION_SCHEME_COMPUTE_TYPE = 2;
  static final int ALGORITHM_SPLIT_K = 2;
  static final int ALGORITHM_BYTES = 64;

  /** The size of cublasLtMatmulHeuristicResult_t, which starts with the algorithm. */
  static final int HEURISTIC_RESULT_BYTES = 96;

  final Function create;
  final Function destroy;
  final Function createOperation;
  final Function setOperation;
  final Function destroyOperation;
  final Function createPreference;
  final Function setPreference;
  final Function destroyPreference;
  final Function createLayout;
  final Function destroyLayout;

  /** Handle, operation, layouts of A B C D, preference, results wanted, results, results found. */
  final Function heuristic;

  /** Algorithm, attribute, value, its size, bytes written. */
  final Function getAlgorithm;

  /**
   * Handle, operation, alpha, A and its layout, B and its, beta, C and its, D and its, algorithm,
   * workspace and its size, stream.
   */
  final Function matmul;

  private final Library library;

  CublasLt(Library library) {
    this.library = library;
    create = bind("Create", ADDRESS);
    destroy = bind("Destroy", HANDLE);
    createOperation = bind("MatmulDescCreate", ADDRESS, JAVA_INT, JAVA_INT);
    setOperation = bind("MatmulDescSetAttribute", HANDLE, JAVA_INT, ADDRESS, JAVA_LONG);
    destroyOperation = bind("MatmulDescDestroy", HANDLE);
    createPreference = bind("MatmulPreferenceCreate", ADDRESS);
    setPreference = bind("MatmulPreferenceSetAttribute", HANDLE, JAVA_INT, ADDRESS, JAVA_LONG);
    destroyPreference = bind("MatmulPreferenceDestroy", HANDLE);
    createLayout = bind("MatrixLayoutCreate", ADDRESS, JAVA_INT, JAVA_LONG, JAVA_LONG, JAVA_LONG);
    destroyLayout = bind("MatrixLayoutDestroy", HANDLE);
    heuristic =
        bind(
            "MatmulAlgoGetHeuristic",
            HANDLE,
            HANDLE,
            HANDLE,
            HANDLE,
            HANDLE,
            HANDLE,
            HANDLE,
            JAVA_INT,
            ADDRESS,
            ADDRESS);
    getAlgorithm =
        bind("MatmulAlgoConfigGetAttribute", ADDRESS, JAVA_INT, ADDRESS, JAVA_LONG, ADDRESS);
    matmul =
        bind(
            "Matmul", HANDLE, HANDLE, ADDRESS, HANDLE, HANDLE, HANDLE, HANDLE, ADDRESS, HANDLE,
            HANDLE, HANDLE, HANDLE, ADDRESS, HANDLE, JAVA_LONG, HANDLE);
  }

  private Function bind(String name, MemoryLayout... parameters) {
    return library.function(
        "cublasLt" + name, library.statusText("cublasLtGetStatusString"), parameters);
  }
}
