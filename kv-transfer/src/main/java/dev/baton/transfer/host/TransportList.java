package dev.baton.transfer.host;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * A value of {@code UCX_TLS}.
 *
 * @param names with the aliases for shared memory spelled out
 */
public record TransportList(boolean excluding, List<String> names) {
  /**
   * UCX reads and writes any address for whoever can send it a message. Any host can send by tcp,
   * and any member of the user's group by sysv. The other two need a device that all users share.
   */
  private static final List<String> UNSAFE = List.of("tcp", "sysv", "xpmem", "knem");

  /** An endpoint needs a transport for messages. This one's files are for their owner alone. */
  private static final String MESSAGES = "posix";

  private static final Map<String, List<String>> SHARED_MEMORY =
      Map.of(
          "mm", List.of("posix", "sysv"),
          "sm", List.of("posix", "sysv", "cma"),
          "shm", List.of("posix", "sysv", "cma"));

  public static TransportList parse(String setting) {
    String text = setting.strip();
    boolean excluding = text.startsWith("^");
    List<String> names =
        Stream.of(text.substring(excluding ? 1 : 0).split(",", -1))
            .map(String::strip)
            .filter(name -> !name.isEmpty())
            .flatMap(name -> SHARED_MEMORY.getOrDefault(bare(name), List.of(name)).stream())
            .toList();
    boolean all = names.isEmpty() || (!excluding && names.contains("all"));
    return all ? new TransportList(true, List.of()) : new TransportList(excluding, names);
  }

  /** The alias {@code cuda} covers {@code cuda_ipc}, and {@code rocm} covers {@code rocm_ipc}. */
  public boolean allows(String transport) {
    boolean named =
        names.stream()
            .map(TransportList::bare)
            .anyMatch(name -> name.equals(transport) || transport.equals(name + "_ipc"));
    return named != excluding;
  }

  /** The same choice, but nobody else can send to it, and it can open endpoints on this host. */
  public TransportList closedToStrangers() {
    List<String> changed = new ArrayList<>(names);
    changed.removeIf(name -> UNSAFE.contains(bare(name)) || bare(name).equals(MESSAGES));
    changed.addAll(excluding ? UNSAFE : List.of(MESSAGES));
    return new TransportList(excluding, List.copyOf(changed));
  }

  @Override
  public String toString() {
    return (excluding ? "^" : "") + String.join(",", names);
  }

  /** {@code \tcp} and {@code tcp:aux} both mean tcp. */
  private static String bare(String name) {
    return name.replaceAll("^\\\\|:.*", "");
  }
}
