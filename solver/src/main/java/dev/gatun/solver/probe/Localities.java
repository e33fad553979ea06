package dev.gatun.solver.probe;

import dev.gatun.ucx.EndpointInfo;
import dev.gatun.ucx.Locality;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Places endpoints whose peers an older UCX does not. It says only what follows for certain. */
final class Localities {
    private Localities() {}

    /**
     * The endpoints with their localities. One that stands for several, on this node and off it, appears twice.
     * {@code reached} is where messages are known to have gone.
     */
    static List<EndpointInfo> place(
            List<EndpointInfo> endpoints, int localPeers, int remotePeers, Set<Locality> reached) {
        List<EndpointInfo> placed = new ArrayList<>();
        Map<EndpointInfo, Integer> unplaced = new LinkedHashMap<>();
        for (EndpointInfo endpoint : endpoints) {
            if (endpoint.locality() == Locality.UNKNOWN) {
                unplaced.merge(endpoint, 1, Integer::sum);
            } else {
                placed.add(endpoint);
            }
        }
        // There is at most one endpoint to a rank, so those too many for one side of the node's wall are on the other.
        long selfLeft = 1 - Math.min(1, count(placed, Locality.SELF));
        long localLeft = Math.max(0, localPeers - count(placed, Locality.INTRA_NODE));
        // And if all that are left are alike, they are how any neighbour that is not accounted for was reached.
        boolean allAlike = unplaced.size() == 1;
        boolean noLocalYet = count(placed, Locality.INTRA_NODE) == 0;
        unplaced.forEach((endpoint, alike) -> {
            boolean someLocal = (localLeft > 0 && alike > remotePeers + selfLeft)
                    || (allAlike && noLocalYet && reached.contains(Locality.INTRA_NODE));
            boolean someRemote = (remotePeers > 0 && alike > localLeft + selfLeft)
                    || (allAlike && reached.contains(Locality.INTER_NODE));
            if (someLocal) {
                placed.add(at(Locality.INTRA_NODE, endpoint));
            }
            if (someRemote) {
                placed.add(at(Locality.INTER_NODE, endpoint));
            }
            if (!someLocal && !someRemote) {
                placed.add(endpoint);
            }
        });
        return placed.stream().distinct().toList();
    }

    private static long count(List<EndpointInfo> endpoints, Locality locality) {
        return endpoints.stream()
                .filter(endpoint -> endpoint.locality() == locality)
                .count();
    }

    static EndpointInfo at(Locality locality, EndpointInfo endpoint) {
        return new EndpointInfo(locality, endpoint.lanes(), endpoint.protocols());
    }
}
