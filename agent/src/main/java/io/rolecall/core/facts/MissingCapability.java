package io.rolecall.core.facts;

/** Something without which a machine may be unable to read its own tags, as its cloud's API shows it. */
public enum MissingCapability {
    METADATA_SERVICE,
    TAGS_IN_METADATA,
    /** The metadata service answers only what is on the host's own network. */
    SECOND_HOP,
    IDENTITY,

    /** The machine has several identities, and none of them answers a request that names none. */
    DEFAULT_IDENTITY,
    /** The machine's tokens are not good for the API that shows it. */
    API_SCOPE,
    /** This one is the reader's and not the machine's: it may not ask whether the machine waits in a warm pool. */
    WARM_POOL_PERMISSION
}
