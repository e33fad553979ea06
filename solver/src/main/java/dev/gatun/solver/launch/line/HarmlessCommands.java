package dev.gatun.solver.launch.line;

import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** The commands that are known to write no file and to start no other. */
final class HarmlessCommands {
    private static final Predicate<List<String>> ANY = each(".*");

    /** By their names, with the arguments that they may have. \0 is what a variable or a substitution gives. */
    private static final Map<String, Predicate<List<String>>> ARGUMENTS = Map.ofEntries(
            Map.entry("export|unset|local|declare|typeset|readonly|let|read|getopts|shift|shopt|ulimit|umask|cd", ANY),
            Map.entry(
                    ":|true|false|test|\\[\\[?|case|break|continue|return|exit|wait|sleep|echo|printf|pwd|type|which",
                    ANY),
            Map.entry(
                    "basename|dirname|realpath|readlink|ls|cat|head|tail|cut|tr|paste|wc|rev|[ef]?grep|seq|expr|bc",
                    ANY),
            Map.entry("uname|id|whoami|nproc|getconf|printenv|free|uptime|lscpu|lspci|hwloc-calc|hwloc-distrib", ANY),
            Map.entry("ibstat|ibv_devinfo|ibv_devices|ibdev2netdev|rocminfo", ANY),
            Map.entry("env|exec", List::isEmpty),
            Map.entry(
                    "for",
                    words -> words.size() == 1
                            || first("in").test(words.stream().skip(1).toList())),
            Map.entry("command", first("-[vV]")),
            Map.entry("scontrol", first("show")),
            Map.entry("trap", first("|:|-")),
            // Any other word would replace the script's arguments.
            Map.entry("set", each("[-+][a-zA-Z]+|pipefail|errexit|nounset|xtrace")),
            Map.entry("module|ml", each("(?!save|init|disable|edit|cache|source|sh-to-mod|mod-to-sh).*")),
            // What a login shell reads in any case.
            Map.entry("source|\\.", first("/etc/profile(\\.d/[\\w.-]+)?|/usr/share/(lmod/lmod|[Mm]odules)/init/\\w+")),
            Map.entry("mapfile|readarray", each("-t|\\w+")),
            Map.entry("hostname", each("-[sfdiI]|--(short|fqdn|long|domain)")),
            Map.entry("date", each("-[uR]|-I\\w*|\\+.*")),
            Map.entry("sort|uniq", each("-[cdnrugVhk\\d,.]+|-t.")),
            Map.entry("sed", each("-[nEre]+|[\\d\\x00$,]+[pdq]|s([/|#,:])((?!\\1).){0,200}\\1((?!\\1).){0,200}\\1g?")),
            Map.entry("[gm]?awk", each("-[Fv].*|\\w+=.*|[\\w,:./]+|(?!.*(system|getline|@|print.*[>|]))[^-].*print.*")),
            Map.entry("numactl", each("-[Hs]|--hardware|--show")),
            // For a process that is running, which a script has only itself to name.
            Map.entry("taskset", first("-c?pc?").and(words -> !ShellWord.isKnown(words.getLast()))),
            Map.entry("hwloc-bind", first("--get")),
            Map.entry("nvidia-smi", each("-[Lqim]|--(list-gpus|query-gpu|format|id)(=.*)?|topo|csv.*|[\\d\\x00]+")),
            Map.entry("rocm-smi", each("--(show\\w+|csv|json)|-[di]|[\\d\\x00]+")));

    private HarmlessCommands() {}

    private static Predicate<List<String>> each(String pattern) {
        Predicate<String> allowed = Pattern.compile(pattern, Pattern.DOTALL).asMatchPredicate();
        return words -> words.stream().allMatch(allowed);
    }

    private static Predicate<List<String>> first(String pattern) {
        return words -> !words.isEmpty() && words.getFirst().matches(pattern);
    }

    /** {@code words} are a command's, without its assignments and redirections. */
    static boolean includes(List<String> words) {
        if (words.isEmpty()) {
            return true;
        }
        String name = words.getFirst().replaceFirst("^(/usr)?/s?bin/", "");
        return ARGUMENTS.entrySet().stream()
                .anyMatch(entry ->
                        name.matches(entry.getKey()) && entry.getValue().test(words.subList(1, words.size())));
    }
}
