package dev.baton.cli.doctor;

import dev.baton.transfer.Fault;
import dev.baton.transfer.LinkReport;
import dev.baton.transfer.Provider;
import dev.baton.transfer.Rejection;
import dev.baton.transfer.TransferException;
import dev.baton.transfer.TransferPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One transfer between two processes, on one path.
 *
 * @param works whether the right bytes arrived
 * @param encrypted whether the link's sockets spoke TLS
 * @param rejections why it failed or, if it works, why not over a faster transport
 */
record Trial(
    Provider provider,
    TransferPath path,
    boolean works,
    @Nullable String transport,
    boolean encrypted,
    @Nullable Double gbPerSecond,
    List<Rejection> rejections) {

  static Trial passed(Provider provider, LinkReport link) {
    // That the socket provider uses a socket needs no cure.
    List<Rejection> rejections = provider == Provider.SOCKET ? List.of() : link.rejections();
    return new Trial(
        provider,
        link.path(),
        true,
        link.transport(),
        link.encrypted(),
        link.gbPerSecond(),
        rejections);
  }

  static Trial failed(Provider provider, TransferPath path, TransferException cause) {
    List<Rejection> rejections =
        cause.rejections().isEmpty()
            ? List.of(new Rejection(path, cause.fault(), cause.getMessage()))
            : cause.rejections();
    return new Trial(provider, path, false, null, false, null, rejections);
  }

  static Trial failed(Provider provider, TransferPath path, Child.Failure failure) {
    return failed(provider, path, TransferException.of(failure));
  }

  boolean failedWith(Fault... faults) {
    return !works && List.of(faults).contains(rejections.getLast().fault());
  }
}
