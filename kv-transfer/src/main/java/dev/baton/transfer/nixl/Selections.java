package dev.baton.transfer.nixl;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.direct.Protocol;
import dev.baton.transfer.nixl.capi.Capi;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The tables of protocols that an agent's UCX worker has selected so far, as UCX prints them. NIXL
 * cannot say what a read used. UCX keeps a table for each kind of peer, operation and memory.
 */
record Selections(String text) {
  /** More than UCX's ucs_string_buffer_t takes. */
  private static final int STRING_BUFFER_BYTES = 128;

  private static final int LEVEL_BYTES = 32;
  private static final String NIXL_READ = "ucp_get*(multi)";
  private static final Pattern TITLE = Pattern.compile("(?=(self|intra-node|inter-node) cfg#)");
  private static final Pattern ROW = Pattern.compile("\\|[^|]*\\binf *\\|([^|]*)\\|([^|]*)\\|");

  /** What the largest reads use, for one kind of peer and memory. */
  private record Table(boolean onThisHost, boolean intoHost, Protocol protocol) {}

  static Selections of(String agent) {
    try (Arena arena = Arena.ofConfined()) {
      return new Selections(worker(agent, arena).map(worker -> print(worker, arena)).orElse(""));
    }
  }

  /**
   * The tables do not name their peers, so if any that a read could have followed is not direct,
   * that is the answer. Only a user who turns emulation on can make such a table.
   */
  Protocol protocolOfReads(DeviceKind kind, boolean onThisHost) {
    return tables().stream()
        .filter(table -> table.intoHost() == (kind == DeviceKind.CPU))
        .min(
            Comparator.comparing((Table table) -> table.protocol().isDirect())
                .thenComparing(table -> table.onThisHost() != onThisHost))
        .map(Table::protocol)
        .orElse(new Protocol("a protocol that UCX does not name; unset UCX_PROTO_INFO"));
  }

  private List<Table> tables() {
    List<Table> tables = new ArrayList<>();
    for (String table : TITLE.split(text, -1)) {
      Matcher row = ROW.matcher(table);
      if (table.contains(NIXL_READ) && row.find()) {
        tables.add(
            new Table(
                !table.startsWith("inter-node"),
                table.contains("into host"),
                new Protocol(row.group(1).strip() + " " + row.group(2).strip())));
      }
    }
    return tables;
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
