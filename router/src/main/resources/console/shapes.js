// The router's JSON, as far as the console reads it. Only the type checker loads this file.

/**
 * @typedef {object} Member a node
 * @property {string | null} id null until it first answers
 * @property {string} pool
 * @property {"prefill" | "decode"} role
 * @property {RoleSource | null} roleSetBy null until it answers, and for other engines' workers
 * @property {string | null} roleReason
 * @property {string | null} roleSince
 * @property {string} url
 * @property {number | null} pid
 * @property {string | null} device
 * @property {"ready" | "cordoned" | "draining" | "down"} state
 * @property {string | null} problem
 * @property {boolean} stalled
 * @property {string | null} breaker
 * @property {number} running
 * @property {number} waiting
 * @property {number} leases
 * @property {Record<"total" | "free" | "cached" | "held" | "quarantined", number>} blocks
 * @property {number} promptTokensComputed
 * @property {number} tokensGenerated
 * @property {{drafted: number, accepted: number} | null} drafts
 * @property {{provider: string, signals: Signals} | null} transfer
 */

/** @typedef {"command" | "operator" | "cluster"} RoleSource */

/**
 * @typedef {object} RoleChange
 * @property {string} at
 * @property {string} pool
 * @property {string} node its id
 * @property {string} from
 * @property {string} to
 * @property {RoleSource} setBy
 * @property {string} reason
 */

/** @typedef {Record<"size" | "inUse" | "peak" | "waitedSeconds", number>} Signals */

/**
 * @typedef {object} Link
 * @property {string} from
 * @property {string} to
 * @property {"negotiating" | "open" | "failed"} state
 * @property {string | null} path
 * @property {string | null} transport
 * @property {number} gbPerSecond
 * @property {number} bytes
 * @property {string | null} fallbackReason
 * @property {{path: string, reason: string}[]} rejections
 * @property {number} checksumFailures
 * @property {{count: number, lastSeconds: number}} handoffTail
 */

/**
 * @typedef {object} Cluster
 * @property {Member[]} nodes
 * @property {Link[]} links
 * @property {{from: string, to: string, differences: string[]}[]} refusedPairs
 * @property {number} queued
 * @property {Pool[]} pools
 * @property {RoleChange[]} roleChanges newest first
 */

/** @typedef {{name: string, kind: string, models: string[], problem: string | null}} Pool */

/**
 * @typedef {object} Timeline a request; times are milliseconds from its arrival
 * @property {string} id
 * @property {string} endpoint
 * @property {string} startedAt
 * @property {number} durationMs
 * @property {number | null} status null while it runs
 * @property {string | null} error
 * @property {number | null} firstTokenMs
 * @property {string | null} missed which latency limit; null unless it was judged
 * @property {number} promptTokens
 * @property {number} cachedTokens
 * @property {number} generatedTokens
 * @property {Attempt[]} attempts
 * @property {number} omittedAttempts
 */

/**
 * @typedef {object} Attempt
 * @property {number} choice
 * @property {string | null} prefill
 * @property {string | null} decode
 * @property {string | null} path
 * @property {string | null} transport
 * @property {number} transferBytes
 * @property {string} outcome
 * @property {string | null} problem
 * @property {Phase[]} phases
 */

/** @typedef {{name: string, startMs: number, endMs: number}} Phase */

/** @typedef {"good" | "warn" | "bad" | "idle"} Tone a class of theme.css */

export {};
