package dev.baton.transfer.ucx;

import static java.lang.foreign.MemorySegment.NULL;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.device.Device;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.host.Transport;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A copy of UCX and its transports, as its own lower layer lists them. {@code UCX_TLS} acts above
 * that layer, and so hides none.
 */
public record UcxTransports(String version, String folder, List<Transport> transports) {
  // uct_component_attr_t
  private static final int COMPONENT_BYTES = 48;
  private static final int COMPONENT_DOMAIN_COUNT = 24;
  private static final int COMPONENT_DOMAINS = 32;
  private static final long FIELD_DOMAIN_COUNT = 1 << 1;
  private static final long FIELD_DOMAINS = 1 << 2;
  private static final int DOMAIN_NAME_BYTES = 16;

  // uct_tl_resource_desc_t begins with the transport's name.
  private static final int RESOURCE_BYTES = 52;
  private static final int RESOURCE_DEVICE = 10;

  // uct_iface_params_t
  private static final int PARAMS_OPEN_MODE = 136;
  private static final int PARAMS_TRANSPORT = 144;
  private static final int PARAMS_DEVICE = 152;
  private static final long FIELDS_OPEN_MODE_AND_DEVICE = 0b110;
  private static final long OPEN_MODE_DEVICE = 1;

  // uct_iface_attr_t
  private static final int ATTR_FLAGS = 296;
  private static final long FLAG_GET_ZCOPY = 1L << 10;
  private static final long FLAG_ERRHANDLE_PEER_FAILURE = 1L << 38;

  /** Those two have 304 and 536 bytes in UCX 1.22, and may grow at their ends. */
  private static final int ROOM_BYTES = 4096;

  private static final int ASYNC_MODE_THREAD = 1;
  private static final int THREAD_MODE_SINGLE = 0;

  /**
   * Loads UCX as a transfer would. An open TCP interface listens, so none is opened.
   *
   * @throws TransferException with the cure, if UCX does not load
   */
  public static UcxTransports load(Device device) {
    UcxLibrary.load();
    device.makeCurrent();
    return new UcxTransports(
        Uct.text("ucp_get_version_string"),
        String.valueOf(Path.of(Uct.text("ucs_sys_get_lib_path")).getParent()),
        list(_ -> true));
  }

  /** Of the loaded UCX. A same-host transport has a memory domain of its own name. */
  static Transport.Catalogue catalogue(Device device) {
    return name -> {
      try {
        device.makeCurrent();
        return Optional.of(list(name::equals));
      } catch (TransferException cannotAsk) {
        return Optional.empty();
      }
    };
  }

  private static List<Transport> list(Predicate<String> domains) {
    try (Uct uct = new Uct()) {
      List<Transport> found = new ArrayList<>();
      Uct.Array components = uct.list("uct_query_components", "uct_release_component_list");
      for (MemorySegment slot : components.elements(ADDRESS.byteSize()).toList()) {
        MemorySegment component = slot.get(ADDRESS, 0);
        domainsOf(component, uct).stream()
            .filter(domains)
            .forEach(domain -> found.addAll(transportsOf(component, domain)));
      }
      return List.copyOf(found);
    }
  }

  private static List<String> domainsOf(MemorySegment component, Uct uct) {
    MemorySegment attr = uct.arena.allocate(COMPONENT_BYTES, Long.BYTES);
    attr.set(JAVA_LONG, 0, FIELD_DOMAIN_COUNT);
    Uct.check("uct_component_query", component, attr);
    int count = attr.get(JAVA_INT, COMPONENT_DOMAIN_COUNT);
    MemorySegment names = uct.arena.allocate(JAVA_BYTE, (long) count * DOMAIN_NAME_BYTES);
    attr.set(JAVA_LONG, 0, FIELD_DOMAINS);
    attr.set(ADDRESS, COMPONENT_DOMAINS, names);
    Uct.check("uct_component_query", component, attr);
    return new Uct.Array(names, count)
        .elements(DOMAIN_NAME_BYTES)
        .map(name -> name.getString(0))
        .toList();
  }

  /** UCX itself passes over a domain that does not open. */
  private static List<Transport> transportsOf(MemorySegment component, String name) {
    try (Uct uct = new Uct()) {
      MemorySegment config =
          uct.make("uct_md_config_read", "uct_config_release", component, NULL, NULL);
      MemorySegment domain =
          uct.make("uct_md_open", "uct_md_close", component, uct.arena.allocateFrom(name), config);
      return uct.list("uct_md_query_tl_resources", "uct_release_tl_resource_list", domain)
          .elements(RESOURCE_BYTES)
          .map(resource -> {
            String transport = resource.getString(0);
            String device = resource.getString(RESOURCE_DEVICE);
            boolean open = !transport.equals("tcp");
            return new Transport(transport, device, open ? capabilities(domain, resource) : null);
          })
          .toList();
    } catch (TransferException unusable) {
      return List.of();
    }
  }

  private static Transport.@Nullable Capabilities capabilities(
      MemorySegment domain, MemorySegment resource) {
    try (Uct uct = new Uct()) {
      MemorySegment async =
          uct.make("ucs_async_context_create", "ucs_async_context_destroy", ASYNC_MODE_THREAD);
      MemorySegment worker =
          uct.make("uct_worker_create", "uct_worker_destroy", async, THREAD_MODE_SINGLE);
      MemorySegment config =
          uct.make("uct_md_iface_config_read", "uct_config_release", domain, resource, NULL, NULL);
      MemorySegment params = uct.arena.allocate(ROOM_BYTES, Long.BYTES);
      params.set(JAVA_LONG, 0, FIELDS_OPEN_MODE_AND_DEVICE);
      params.set(JAVA_LONG, PARAMS_OPEN_MODE, OPEN_MODE_DEVICE);
      params.set(ADDRESS, PARAMS_TRANSPORT, resource);
      params.set(ADDRESS, PARAMS_DEVICE, resource.asSlice(RESOURCE_DEVICE));
      MemorySegment iface =
          uct.make("uct_iface_open", "uct_iface_close", domain, worker, params, config);
      MemorySegment attr = uct.arena.allocate(ROOM_BYTES, Long.BYTES);
      Uct.check("uct_iface_query", iface, attr);
      long flags = attr.get(JAVA_LONG, ATTR_FLAGS);
      return new Transport.Capabilities(
          (flags & FLAG_ERRHANDLE_PEER_FAILURE) != 0, (flags & FLAG_GET_ZCOPY) != 0);
    } catch (TransferException unusable) {
      return null;
    }
  }
}
