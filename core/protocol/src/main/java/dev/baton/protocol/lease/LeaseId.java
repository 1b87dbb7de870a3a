package dev.baton.protocol.lease;

import dev.baton.protocol.AttemptId;

/**
 * Names one loan.
 *
 * @param serial never repeated within a boot, so an order that arrives twice makes two leases
 */
public record LeaseId(String lenderId, AttemptId attempt, long serial) {}
