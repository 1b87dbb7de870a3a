package dev.baton.transfer;

import static java.util.stream.Collectors.joining;

import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Why a link does not take a faster way.
 *
 * @param reason the cause and the cure
 */
public record Rejection(TransferPath path, Fault fault, String reason) {
  /** One text, in which a reason that rules out several ways stands once. */
  public static String explain(List<Rejection> rejections) {
    Set<String> said = new HashSet<>();
    return rejections.stream()
        .filter(rejection -> said.add(rejection.reason()))
        .map(rejection -> rejection.path() + ": " + rejection.reason())
        .collect(joining(". "));
  }
}
