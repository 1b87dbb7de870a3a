package dev.baton.transfer.nixl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.direct.Protocol;
import dev.baton.transfer.nixl.capi.Capi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Comparator;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The tables of protocols that an agent's UCX worker has selected so far, as UCX prints them. NIXL
 * cannot say what a read used. UCX keeps a table for each kind of peer, operation and memory.
 */
record Selections(String text) {
  /** More than UCX's ucs_string_buffer_t takes. */
  private static final int STRING_BUFFER_BYTES = 128;

  private static final int LEVEL_BYTES = 32;
  private static final String NIXL_READ = "ucp_get*(multi)";
  private static final Pattern LAST_ROW =
      Pattern.compile("\\|[^|]*\\binf *\\|([^|]*)\\|([^|]*)\\|");

  static Selections of(String agent) {
    try (Arena arena = Arena.ofConfined()) {
      return new Selections(worker(agent, arena).map(worker -> print(worker, arena)).orElse(""));
    }
  }

  /** For the largest reads. If there are several tables, one that is not direct is the answer. */
  Protocol protocolOfReads(DeviceKind kind) {
    return Stream.of(text.split("cfg#", -1))
        .filter(table -> table.contains(NIXL_READ))
        .filter(table -> table.contains("into host") == (kind == DeviceKind.CPU))
        .flatMap(table -> LAST_ROW.matcher(table).results().limit(1))
        .map(row -> new Protocol(row.group(1).strip() + " " + row.group(2).strip()))
        .min(Comparator.comparing(Protocol::isDirect))
        .orElse(new Protocol("a protocol that UCX does not name; unset UCX_PROTO_INFO"));
  }

  /** UCX lists its objects, with their addresses, in a tree of its own in memory. */
  private static Optional<MemorySegment> worker(String agent, Arena arena) {
    String path = "/ucp/context/%1$s/worker/%1$s:0/memory_address".formatted(agent);
    MemorySegment content = arena.allocate(STRING_BUFFER_BYTES, Long.BYTES);
    Capi.ucs_string_buffer_init(content);
    try {
      if (Capi.ucs_vfs_path_read_file(arena.allocateFrom(path), content) != 0) {
        return Optional.empty();
      }
      String address = Capi.ucs_string_buffer_cstr(content).getString(0).strip();
      return Optional.of(MemorySegment.ofAddress(Long.decode(address)));
    } finally {
      Capi.ucs_string_buffer_cleanup(content);
    }
  }

  /** UCX leaves the tables out unless its log level is debug, so for that moment it is. */
  private static synchronized String print(MemorySegment worker, Arena arena) {
    MemorySegment result = arena.allocate(Capi.C_POINTER);
    MemorySegment stream = Capi.open_memstream(result, arena.allocate(JAVA_LONG));
    MemorySegment option = arena.allocateFrom("LOG_LEVEL");
    MemorySegment level = arena.allocate(LEVEL_BYTES);
    Capi.ucs_global_opts_get_value(option, level, LEVEL_BYTES);
    Capi.ucs_global_opts_set_value(option, arena.allocateFrom("debug"));
    Capi.ucp_worker_print_info(worker, stream);
    Capi.ucs_global_opts_set_value(option, level);
    Capi.fclose(stream);
    MemorySegment printed = result.get(Capi.C_POINTER, 0);
    String text = printed.getString(0);
    Capi.free(printed);
    return text;
  }
}
