package dev.baton.transfer.nixl;

import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.nixl.capi.Capi;
import dev.baton.transfer.ucx.SoleUcx;
import dev.baton.transfer.ucx.UcxOptions;
import java.lang.foreign.Arena;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.reflect.Method;
import java.util.List;
import java.util.stream.Stream;

/** Loads NIXL, and the UCX that it is linked to, for the life of the process. */
final class NixlLibrary {
  /** Each would have every agent start a thread or call a server. */
  private static final List<String> SERVICES =
      List.of("NIXL_ETCD_ENDPOINTS", "NIXL_TCPSTORE_ENDPOINT", "NIXL_TELEMETRY_ENABLE");

  private NixlLibrary() {}

  /** Fails with the cause and the cure. */
  static synchronized void load() {
    NixlFiles files = NixlFiles.find(System.getenv());
    SoleUcx.claim(Provider.NIXL);
    UcxOptions.export(null);
    try {
      System.load(files.library().toString());
      System.load(files.plugin().toString());
    } catch (UnsatisfiedLinkError e) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "NIXL could not be loaded (%s); it needs Linux with libstdc++, zlib and OpenSSL 3; or %s"
              .formatted(e.getMessage(), NixlFiles.CURE),
          e);
    }
    checkSymbols(SymbolLookup.loaderLookup().or(Linker.nativeLinker().defaultLookup()));
    try (Arena arena = Arena.ofConfined()) {
      SERVICES.forEach(variable -> Capi.unsetenv(arena.allocateFrom(variable)));
    }
  }

  /** The C API has no version, and the bindings would look a function up only at its first use. */
  static void checkSymbols(SymbolLookup library) {
    List<String> missing =
        Stream.of(Capi.class.getMethods())
            .map(Method::getName)
            .filter(name -> name.endsWith("$address"))
            .map(name -> name.substring(0, name.indexOf('$')))
            .filter(name -> library.find(name).isEmpty())
            .sorted()
            .toList();
    if (!missing.isEmpty()) {
      throw new TransferException(
          Fault.NO_LIBRARY,
          "this build of NIXL lacks %s; %s".formatted(String.join(", ", missing), NixlFiles.CURE));
    }
  }
}
