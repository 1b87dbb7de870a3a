package dev.baton.transfer;

import java.net.InetAddress;
import org.jspecify.annotations.Nullable;

/**
 * How a {@link Transfer} listens and which paths its links may take.
 *
 * @param address where it listens, and where peers are told to find it
 * @param path the only path to use; null to take the fastest that works
 */
public record TransferSettings(
    Provider provider, InetAddress address, @Nullable TransferPath path) {}
