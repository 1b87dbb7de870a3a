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
 * @property {boolean} drained whether it is down because its drain has ended
 * @property {string | null} model these three are null for other engines' workers
 * @property {string | null} revision null for a folder too
 * @property {string | null} digest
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

/**
 * @typedef {object} Pool
 * @property {string} name
 * @property {string} kind
 * @property {string[]} models its served names
 * @property {string | null} problem why it can serve no request
 * @property {Revision[]} revisions oldest first; several are a rollout
 */

/**
 * @typedef {object} Revision
 * @property {string} model
 * @property {string | null} revision
 * @property {string} digest
 * @property {string[]} nodes the ids of those that are up
 * @property {string} since
 */

/**
 * @typedef {object} PoolHistory
 * @property {string} name
 * @property {number | null} ttftLimitMs
 * @property {boolean} ttftLimitGrows with the prompt
 * @property {number | null} gapLimitMs
 * @property {Point[]} points oldest first
 */

/**
 * @typedef {object} Point
 * @property {number} at in milliseconds
 * @property {Quantiles | null} firstToken
 * @property {Quantiles | null} gap
 * @property {number | null} generatedPerSecond
 * @property {number | null} promptPerSecond
 * @property {number | null} decodeKvUse
 * @property {number | null} prefillKvUse
 * @property {Record<"size" | "inUse" | "peak", number> | null} signals
 * @property {Judged} judged
 */

/** @typedef {{medianMs: number, p95Ms: number}} Quantiles */

/** @typedef {Record<string, number>} Judged the last minute's requests, by what they missed */

/**
 * @typedef {object} Timeline a request; times are milliseconds from its arrival
 * @property {string} id which clients can repeat
 * @property {string} key its alone
 * @property {string | null} answerId
 * @property {string | null} pool
 * @property {string} endpoint
 * @property {string} startedAt
 * @property {number} durationMs
 * @property {number | null} status null while it runs
 * @property {string | null} error
 * @property {boolean} cutOff at its length limit
 * @property {number | null} tokenizedMs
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

/** @typedef {"good" | "warn" | "bad" | "idle"} Tone a class of theme.css; idle is no fault */

/** @typedef {[word: string, tone: Tone]} Condition */

/** @typedef {[cause: string, cure: string]} Remedy */

export {};
