package dev.gatun.ucx;

import dev.gatun.ucx.EndpointInfo.Protocol;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Reads what ucp_ep_print_info writes. The text is no stable interface, so a line that is not understood is skipped.
 */
final class EndpointText {
    private static final Pattern LANE = Pattern.compile("lane\\[\\d+]: +\\d+:(\\w+/\\S+)\\.\\d+ md\\[");
    private static final Pattern LOCALITY = Pattern.compile("^# \\|.* (self|intra-node|inter-node) cfg#");
    private static final Pattern TABLE = Pattern.compile("^# \\| tagged message by ucp_tag_send\\* from (\\w+)");
    private static final Pattern ROW = Pattern.compile(
            "^# \\| +(\\d{1,12}[KMG]?)(?:\\.\\.(\\d{1,12}[KMG]?|inf))? \\| (?:\\(\\?\\) )?([^|]+)\\|([^|]*)\\|$");
    /** Before protocol tables, as in "tag_send: 0..&lt;egr/short&gt;..93..&lt;rndv&gt;..(inf)". */
    private static final Pattern OLD_LINE = Pattern.compile("^# +tag_send: (.*\\(inf\\))$");

    private static final Pattern OLD_RANGE = Pattern.compile("(\\d{1,18})\\.\\.<([^>]+)>\\.\\.(?=(\\d{1,18}|\\(inf))");
    private static final Map<String, Locality> LOCALITIES =
            Map.of("self", Locality.SELF, "intra-node", Locality.INTRA_NODE, "inter-node", Locality.INTER_NODE);

    private final Set<String> lanes = new LinkedHashSet<>();
    private final List<Protocol> protocols = new ArrayList<>();
    private Locality locality = Locality.UNKNOWN;
    /** The memory that the table being read is for; empty in a table of other operations. */
    private String memory = "";

    private EndpointText() {}

    static EndpointInfo parse(String text) {
        EndpointText parser = new EndpointText();
        text.lines().forEach(parser::read);
        return new EndpointInfo(
                parser.locality == Locality.UNKNOWN ? parser.localityByLanes() : parser.locality,
                List.copyOf(parser.lanes),
                List.copyOf(parser.protocols));
    }

    private Locality localityByLanes() {
        if (lanes.stream().anyMatch(lane -> lane.startsWith("self/"))) {
            return Locality.SELF;
        }
        return lanes.stream().anyMatch(lane -> lane.matches("(posix|sysv|xpmem|knem|cma)/.*"))
                ? Locality.INTRA_NODE
                : Locality.UNKNOWN;
    }

    private void read(String line) {
        Matcher match = LANE.matcher(line);
        if (match.find()) {
            lanes.add(match.group(1));
        } else if (line.contains(" cfg#")) {
            memory = "";
            if (match.usePattern(LOCALITY).find(0)) {
                locality = LOCALITIES.getOrDefault(match.group(1), Locality.UNKNOWN);
            }
        } else if (match.usePattern(TABLE).find(0)) {
            memory = match.group(1);
        } else if (!memory.isEmpty() && match.usePattern(ROW).find(0)) {
            String over = match.group(4).strip();
            protocols.add(new Protocol(
                    memory,
                    bytes(match.group(1)),
                    bytes(match.group(match.group(2) == null ? 1 : 2)),
                    match.group(3).strip() + (over.isEmpty() ? "" : " over " + over)));
        } else if (match.usePattern(OLD_LINE).find(0)) {
            OLD_RANGE
                    .matcher(match.group(1))
                    .results()
                    .forEach(range -> protocols.add(new Protocol(
                            "host",
                            Long.parseLong(range.group(1)),
                            range.group(3).startsWith("(") ? Long.MAX_VALUE : Long.parseLong(range.group(3)) - 1,
                            range.group(2).replace("egr/", "eager ").replace("rndv", "rendezvous"))));
        }
    }

    private static long bytes(String size) {
        if (size.equals("inf")) {
            return Long.MAX_VALUE;
        }
        int power = "KMG".indexOf(size.charAt(size.length() - 1)) + 1;
        return Long.parseLong(power == 0 ? size : size.substring(0, size.length() - 1)) << (10 * power);
    }
}
