package dev.baton.transfer.ucx;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.baton.transfer.Fault;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.direct.Driver;
import dev.baton.transfer.direct.Protocol;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.openucx.jucx.ucp.UcpMemory;

/**
 * GETs into one registered region. JUCX frees a request as it completes and cannot ask what it
 * used, so they are posted and polled through FFM, on JUCX's objects. A request is a pointer.
 */
public final class Gets {
  private static final int OK = 0;
  private static final int IN_PROGRESS = 1;
  private static final Pattern INFO = Pattern.compile(" length \\d+ (.*?)(?: [\\d.]+ MB/s.*)?$");

  // ucp_request_param_t. UCX reads only the fields that the leading mask names.
  private static final int PARAM_BYTES = 128;
  private static final int PARAM_MEMORY_TYPE = 48;
  private static final int PARAM_MEMH = 64;
  private static final int FIELD_MEMORY_TYPE = 1 << 6;
  private static final int FIELD_MEMH = 1 << 8;
  private static final int FLAG_NO_IMM_CMPL = 1 << 16;

  // ucp_request_attr_t begins with a mask, a string and the string's size.
  private static final int ATTR_BYTES = 32;
  private static final long FIELDS_INFO_STRING_AND_SIZE = 0b11;
  private static final int INFO_BYTES = 1024;

  private static final MethodHandle GET =
      ucp(
          "ucp_get_nbx",
          FunctionDescriptor.of(
              JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));
  private static final MethodHandle STATUS =
      ucp("ucp_request_check_status", FunctionDescriptor.of(JAVA_BYTE, JAVA_LONG));
  private static final MethodHandle QUERY =
      ucp("ucp_request_query", FunctionDescriptor.ofVoid(JAVA_LONG, ADDRESS));
  private static final MethodHandle FREE =
      ucp("ucp_request_free", FunctionDescriptor.ofVoid(JAVA_LONG));
  private static final MethodHandle STATUS_STRING =
      ucp("ucs_status_string", FunctionDescriptor.of(ADDRESS, JAVA_INT));

  private final MemorySegment param = Arena.ofAuto().allocate(PARAM_BYTES, Long.BYTES);
  private final long base;

  public Gets(UcpMemory target) {
    base = target.getAddress();

    param.set(JAVA_INT, 0, FIELD_MEMORY_TYPE | FIELD_MEMH | FLAG_NO_IMM_CMPL);
    param.set(JAVA_INT, PARAM_MEMORY_TYPE, target.getMemType());
    param.set(JAVA_LONG, PARAM_MEMH, target.getNativeId());
  }

  public Driver.Get post(
      long endpoint, long key, long remoteAddress, long localOffset, long length) {
    long request;
    try {
      request =
          (long) GET.invokeExact(endpoint, base + localOffset, length, remoteAddress, key, param);
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "ucp_get_nbx failed", e);
    }
    if (request <= 0) {
      throw failure((int) request);
    }
    return new Request(request);
  }

  private record Request(long pointer) implements Driver.Get {
    @Override
    public boolean isDone() {
      int status = status(pointer);
      if (status != OK && status != IN_PROGRESS) {
        throw failure(status);
      }
      return status == OK;
    }

    @Override
    public Protocol protocol() {
      String account = describe(pointer);
      Matcher info = INFO.matcher(account);
      return new Protocol(info.find() ? info.group(1) : account);
    }

    @Override
    public void free() {
      Gets.free(pointer);
    }
  }

  private static int status(long request) {
    try {
      return (byte) STATUS.invokeExact(request);
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "ucp_request_check_status failed", e);
    }
  }

  /** UCX's own account of the protocol and the transports that a request used. */
  private static String describe(long request) {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment info = arena.allocate(INFO_BYTES);
      MemorySegment attr = arena.allocate(ATTR_BYTES, Long.BYTES);
      attr.setAtIndex(JAVA_LONG, 0, FIELDS_INFO_STRING_AND_SIZE);
      attr.setAtIndex(ADDRESS, 1, info);
      attr.setAtIndex(JAVA_LONG, 2, INFO_BYTES);
      QUERY.invokeExact(request, attr);
      return info.getString(0);
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "ucp_request_query failed", e);
    }
  }

  private static void free(long request) {
    try {
      FREE.invokeExact(request);
    } catch (Throwable e) {
      throw new TransferException(Fault.PATH_FAILED, "ucp_request_free failed", e);
    }
  }

  private static TransferException failure(int status) {
    try {
      MemorySegment text = (MemorySegment) STATUS_STRING.invokeExact(status);
      return new TransferException(
          Fault.PATH_FAILED, "a UCX read failed: " + text.reinterpret(Long.MAX_VALUE).getString(0));
    } catch (Throwable e) {
      return new TransferException(Fault.PATH_FAILED, "a UCX read failed with status " + status, e);
    }
  }

  private static MethodHandle ucp(String name, FunctionDescriptor signature) {
    return Linker.nativeLinker().downcallHandle(UcxLibrary.ucp().findOrThrow(name), signature);
  }
}
