package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;
import static dev.gatun.solver.diagnosis.evidence.Severity.WARNING;

import com.google.auto.service.AutoService;
import dev.gatun.solver.base.text.Shell;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Change;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.DeviceList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.UcxLayer;
import java.util.List;
import java.util.Optional;

/** UCX is tuned, but MPI does not use it. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "real hardware", text = """
        UCX settings are given, but MPI took ob1 or libfabric and ignores them. `UCX_NET_DEVICES` alone, in a CPU job
        on one node, is a note. Forcing it may give `No components were able to be opened in the pml framework`: with
        no InfiniBand card, Open MPI needs `OMPI_MCA_pml_ucx_tls=any` and `OMPI_MCA_pml_ucx_devices=any` besides. The
        fix has `OMPI_MCA_pml=^cm`, which lets it take UCX, and does not abort a build that has none.
        """)
@Examples("""
        cray; env.UCX_TLS='rc' -> note | on Slingshot, libfabric is the fast path | unset UCX_TLS
        mpi.libraries=['libibverbs']; ob1 -> warning | pml ob1 | OMPI_MCA_pml=^cm
        script export OMPI_MCA_pml=ob1 UCX_TLS=rc~srun ./app -> warning | keeps Open MPI off UCX | UCX_TLS=rc,cuda_copy,cuda_ipc; unset OMPI_MCA_pml
        ethernet; env.UCX_MODULE_DIR='/x'; ob1 -> quiet
        """)
public final class UcxNotUsed extends Fault {

    public UcxNotUsed() {
        super("ucx-not-used", Need.MPI, Need.PEERS);
    }

    @Override
    public List<Evidence.Source> judgesAlone() {
        return List.of(Evidence.Source.REQUEST);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranksUnlessStarting()) {
            List<String> given = UcxLayer.mayBeUsed(job, rank) ? List.of() : UcxLayer.tuning(rank);
            if (given.isEmpty()) {
                continue;
            }
            String ignores = "ignores " + String.join(", ", given);
            Fix unset = Fix.unset(given.toArray(String[]::new));
            if (MpiLayer.isKnown(job, rank)) {
                RankFacts.Mpi mpi = rank.mpi().orElseThrow();
                String evidence =
                        "MPI took " + mpi.layer().orElse("another transport") + ", not UCX, and so " + ignores;
                Fix onUcx = mpi.isOpenMpi()
                        ? Fix.of(MpiLayer.onUcx(false)).noting("if it was built with UCX")
                        : unset.noting(
                                "or, if it was built with UCX, export MPIR_CVAR_CH4_NETMOD=ucx; for Intel MPI, FI_PROVIDER=mlx");
                Optional<Fabric> fabric = Fabric.of(rank);
                if (given.equals(List.of(DeviceList.VARIABLE)) && !job.spansNodes() && !job.usesGpus()) {
                    found.add(NOTE, rank, evidence + "; on one node, no network is needed", onUcx);
                } else if (fabric.isPresent() && !fabric.get().suitsUcx()) {
                    found.add(
                            NOTE,
                            rank,
                            evidence + "; on " + fabric.get().label + ", libfabric is the fast path",
                            unset);
                } else {
                    found.add(WARNING, rank, evidence, onUcx);
                }
            } else if (MpiLayer.mayBeOpenMpi(job)) {
                found.add(
                        WARNING,
                        rank,
                        ComponentList.of(rank, ComponentList.PML).quote() + " keeps Open MPI off UCX, so it " + ignores,
                        Fix.unset(ComponentList.PML).noting("or unset " + Shell.line(given)));
            }
        }
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        boolean unsuited = job.fails()
                || Fabric.of(job).filter(fabric -> !fabric.suitsUcx()).isPresent();
        List<Change> onUcx =
                MpiLayer.mayBeOpenMpi(job) ? MpiLayer.onUcx(true) : List.of(Change.set("MPIR_CVAR_CH4_NETMOD", "ucx"));
        return unsuited ? List.of() : List.of(Remedy.of("MPI passes UCX over", onUcx));
    }
}
