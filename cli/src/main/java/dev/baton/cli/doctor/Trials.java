package dev.baton.cli.doctor;

import dev.baton.device.DeviceKind;
import dev.baton.transfer.Fault;
import dev.baton.transfer.Provider;
import dev.baton.transfer.TransferPath;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Runs the transfers, one at a time so that none slows another. */
record Trials(Supplier<Child> children, DeviceKind kind, String address) {
  /** Between two processes on this host. The providers must be able to share a process. */
  List<Trial> here(Provider... providers) throws InterruptedException {
    List<Trial> trials = new ArrayList<>();
    try (Child owner = children.get();
        Child reader = children.get()) {
      for (Provider provider : providers) {
        try {
          String card = owner.ask(new Question.Offer(kind, address, provider), String.class);
          trials.addAll(read(reader, provider, card));
        } catch (Child.Failure e) {
          paths(provider).forEach(path -> trials.add(Trial.failed(provider, path, e)));
        }
      }
    }
    return trials;
  }

  /** From a running node. */
  List<Trial> against(String card, Provider... providers) throws InterruptedException {
    List<Trial> trials = new ArrayList<>();
    try (Child reader = children.get()) {
      for (Provider provider : providers) {
        trials.addAll(read(reader, provider, card));
      }
    }
    return trials;
  }

  private List<Trial> read(Child reader, Provider provider, String card)
      throws InterruptedException {
    List<Trial> trials = new ArrayList<>();
    for (TransferPath path : paths(provider)) {
      Trial trial;
      try {
        trial = reader.ask(new Question.Read(kind, address, provider, path, card), Trial.class);
      } catch (Child.Failure e) {
        trial = Trial.failed(provider, path, e);
      }
      trials.add(trial);
      if (trial.failedWith(Fault.PEER_FROZEN)) {
        break; // Each further path would wait as long, to say the same.
      }
    }
    return trials;
  }

  private static List<TransferPath> paths(Provider provider) {
    return provider == Provider.SOCKET
        ? List.of(TransferPath.STAGED)
        : List.of(TransferPath.values());
  }
}
