package dev.baton.transfer.ucx;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferException;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.ClassFile;
import java.lang.classfile.CodeBuilder;
import java.lang.constant.ClassDesc;
import java.lang.constant.ConstantDescs;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandles;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.openucx.jucx.UcxException;

/** Loads one copy of UCX, and JUCX on top of it, for the life of the process. */
public final class UcxLibrary {
  private static final String FOLDER_VARIABLE = "BATON_UCX_LIB";

  private static @Nullable SymbolLookup ucp;

  private UcxLibrary() {}

  /** Fails with the cause and the cure. */
  public static synchronized void load() {
    String os = System.getProperty("os.name");
    String arch = System.getProperty("os.arch");
    URL jni = UcxException.class.getResource("/libjucx_" + arch + ".so");
    if (!"Linux".equals(os) || jni == null) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "JUCX has no build for %s on %s; the direct path needs Linux on x86-64"
              .formatted(os, arch));
    }
    String variable = System.getenv(FOLDER_VARIABLE);
    Path folder =
        variable == null || variable.isBlank() ? null : Path.of(variable).toAbsolutePath();
    SoleUcx.claim(Provider.UCX);
    UcxOptions.export(folder);
    if (ucp != null) {
      return;
    }
    try {
      // Each needs those before it, and the system's loader reuses a library of the same name.
      List.of("libucs.so.0", "libuct.so.0").forEach(name -> open(folder, name));
      SymbolLookup library = open(folder, "libucp.so.0");
      loadJni(jni);
      disarmJucxLoader();
      ucp = library;
    } catch (IllegalArgumentException e) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "UCX could not be loaded from %s (%s); install UCX and set %s to the folder of libucp.so.0"
              .formatted(
                  folder == null ? "the system's path" : folder, e.getMessage(), FOLDER_VARIABLE),
          e);
    } catch (IOException | IllegalAccessException | LinkageError e) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "JUCX could not be loaded (%s); it needs libstdc++, and a java.io.tmpdir that allows code"
              .formatted(e),
          e);
    }
  }

  static synchronized SymbolLookup ucp() {
    if (ucp == null) {
      throw new IllegalStateException("UCX is not loaded");
    }
    return ucp;
  }

  private static SymbolLookup open(@Nullable Path folder, String name) {
    return SymbolLookup.libraryLookup(
        folder == null ? name : folder.resolve(name).toString(), Arena.global());
  }

  private static void loadJni(URL jni) throws IOException {
    Path folder = Files.createTempDirectory("baton-jucx");
    Path file = folder.resolve("libjucx.so");
    try (InputStream in = jni.openStream()) {
      Files.copy(in, file, StandardCopyOption.REPLACE_EXISTING);
      System.load(file.toString());
    } finally {
      Files.deleteIfExists(file);
      Files.delete(folder);
    }
  }

  /**
   * JUCX's own loader takes any UCX that it finds on java.library.path, which would put a second
   * copy in the process, and it has no switch. So an empty class is defined under its name first.
   */
  private static void disarmJucxLoader() throws IllegalAccessException {
    byte[] empty =
        ClassFile.of()
            .build(
                ClassDesc.of("org.openucx.jucx.NativeLibs"),
                type ->
                    type.withMethodBody(
                        "load",
                        ConstantDescs.MTD_void,
                        ClassFile.ACC_PUBLIC | ClassFile.ACC_STATIC,
                        CodeBuilder::return_));
    MethodHandles.privateLookupIn(UcxException.class, MethodHandles.lookup()).defineClass(empty);
  }
}
