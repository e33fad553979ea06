package dev.gatun.ucx;

/** Where an endpoint's peer is. */
public enum Locality {
    /** In this process. */
    SELF,
    /** On this node. */
    INTRA_NODE,
    /** On another node. */
    INTER_NODE,
    /** UCX does not say. */
    UNKNOWN
}
