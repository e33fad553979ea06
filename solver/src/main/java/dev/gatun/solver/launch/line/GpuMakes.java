package dev.gatun.solver.launch.line;

import dev.gatun.solver.diagnosis.evidence.Request;
import dev.gatun.solver.diagnosis.evidence.Script;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Tells whose GPUs a script is for, from the names in it. */
final class GpuMakes {
    private static final Pattern NVIDIA_MODEL =
            Pattern.compile("(?i)nvidia|tesla|(?<![a-z\\d])(g?[abhv][12]00(?!\\d)|l40s?|rtx)");
    private static final Pattern AMD_MODEL =
            Pattern.compile("(?i)(?<![a-z\\d])(mi[1-4]\\d\\d|gfx9\\d|(standard|small|dev)-g\\b)");
    private static final Pattern NVIDIA_SOFTWARE = Pattern.compile("(?i)nvhpc|nvcr|cuda(?!_visible)");

    /** AMD's and Intel's. Their tools read variables with CUDA in their names too. */
    private static final Pattern OTHER_SOFTWARE = Pattern.compile(
            "(?i)rocm|rccl|miopen|amdgpu|accel-amd|(?<![a-z\\d])((ROCR|HIP|HSA|ZE)_|ONEAPI_DEVICE|(lumi|hipcc|pvc|xpu)\\b)");

    private GpuMakes() {}

    /** NONE for another maker's. A model in the directives outweighs a word elsewhere. */
    static Request.Gpus named(String script, Map<String, String> allocation) {
        // No name has a blank in it, and a long script repeats its words.
        String text =
                String.join(" ", new HashSet<>(List.of(script.replace('\n', ' ').split(" ", -1))));
        if (asked(allocation) != Script.Make.NVIDIA
                && (AMD_MODEL.matcher(text).find()
                        || OTHER_SOFTWARE.matcher(text).find())) {
            return Request.Gpus.NONE;
        }
        return NVIDIA_SOFTWARE.matcher(text).find()
                        || NVIDIA_MODEL.matcher(text).find()
                ? Request.Gpus.NVIDIA
                : Request.Gpus.OF_UNKNOWN_MAKE;
    }

    static Script.Make asked(Map<String, String> allocation) {
        String names = Stream.of("gres", "gpus", "gpus-per-node", "gpus-per-task", "constraint", "partition")
                .map(name -> allocation.getOrDefault(name, ""))
                .collect(Collectors.joining(" "));
        boolean amd = AMD_MODEL.matcher(names).find();
        return amd == NVIDIA_MODEL.matcher(names).find()
                ? Script.Make.UNKNOWN
                : amd ? Script.Make.AMD : Script.Make.NVIDIA;
    }
}
