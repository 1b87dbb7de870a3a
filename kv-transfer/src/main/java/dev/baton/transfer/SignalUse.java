package dev.baton.transfer;

import java.time.Duration;

/**
 * The state of a device's pool of completion signals.
 *
 * @param peak the most that have been in use at once
 * @param waited by all copies together, for a signal
 */
public record SignalUse(int size, int inUse, int peak, Duration waited) {}
