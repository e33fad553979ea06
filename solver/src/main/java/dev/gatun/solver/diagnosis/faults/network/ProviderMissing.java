package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.mpi.Launch;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.LibfabricLayer;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** libfabric has no provider that suits the settings. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware", text = """
        `FI_PROVIDER` names a fabric that the node lacks: `OFI fi_getinfo() failed`. Unset it.
        """)
@Examples("""
        ethernet; env.FI_PROVIDER='verbs'; early -> warning | the node has none | FI_PROVIDER=tcp
        env.FI_PROVIDER='verbs'; early -> quiet
        script export FI_PROVIDER=verbs~srun ./app -> quiet
        """)
public final class ProviderMissing extends Fault {

    public ProviderMissing() {
        super("provider-missing", Need.MPI, Need.PEERS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        if (!job.mayFail() || job.launcher() == Launch.Launcher.OPEN_MPI) {
            return;
        }
        for (RankFacts rank : job.ranks()) {
            for (String name : LibfabricLayer.PROVIDER_VARIABLES) {
                String provider = rank.variable(name).orElse("");
                if (lacksCard(rank, provider)) {
                    Optional<Fabric> fabric = Fabric.of(rank);
                    String has = fabric.map(own -> "only " + own.label).orElse("none");
                    String suited =
                            fabric.map(own -> own.providers().getFirst()).orElse("tcp");
                    found.add(
                            WARNING,
                            rank,
                            name + "=" + provider + " needs a fabric's card, and the node has " + has
                                    + "; an MPI that uses libfabric will abort",
                            Fix.set(name, suited).noting("or unset it; fi_info -l lists the providers"));
                }
            }
        }
    }

    /** What follows a semicolon is a layer on top, as in "verbs;ofi_rxm". */
    private static boolean lacksCard(RankFacts rank, String provider) {
        String core = provider.split(";", 2)[0].toLowerCase(Locale.ROOT);
        List<Fabric> driven = Stream.of(Fabric.values())
                .filter(fabric -> fabric.providers().contains(core))
                .toList();
        // True Scale's card shows as InfiniBand, so only a node with no fabric is sure to lack it.
        return core.equals("psm")
                ? Fabric.of(rank).isEmpty()
                : !driven.isEmpty()
                        && driven.stream()
                                .allMatch(fabric -> fabric.activePorts(rank).isEmpty());
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(Symptom.error(
                "libfabric has no provider that suits: FI_PROVIDER names a fabric that the node lacks, or the providers' files are not found",
                Fix.unset("FI_PROVIDER", "I_MPI_OFI_PROVIDER")
                        .noting("or export FI_PROVIDER=tcp; fi_info -l lists them"),
                "OFI addrinfo() failed",
                "OFI fi_getinfo() failed",
                "OFI call getinfo failed",
                "Open MPI failed an OFI Libfabric library call (fi_getinfo",
                "fabric is not available and fallback fabric is not enabled"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        List<Conditions.Setting> given = Stream.concat(
                        LibfabricLayer.PROVIDER_VARIABLES.stream(), Stream.of("FI_PROVIDER_PATH"))
                .flatMap(name -> job.setting(name).stream())
                .toList();
        List<Remedy> remedies = new ArrayList<>();
        given.forEach(setting -> remedies.add(Remedy.of(
                setting.quote() + " leaves libfabric no provider that works on these nodes",
                Change.unset(setting.name()))));
        if (MpiLayer.mayBeMpich(job) && !job.ranks().isEmpty()) {
            String cause = "libfabric's "
                    + (given.isEmpty()
                            ? "own choice of provider"
                            : given.getFirst().quote()) + " does not work on these nodes";
            Fabric.of(job).stream()
                    .flatMap(fabric -> Stream.concat(fabric.providers().stream(), Stream.of("psm3")))
                    .forEach(provider -> remedies.add(Remedy.of(cause, LibfabricLayer.choosing(job, provider))));
            remedies.add(Remedy.of(cause, LibfabricLayer.choosing(job, "tcp"))
                    .costingIf(Fabric.of(job).isPresent(), Remedy.TCP_COST));
        }
        return remedies;
    }
}
