package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.ERROR;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Conditions;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.Linking;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Found;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.faults.Remedy;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import dev.gatun.solver.diagnosis.layer.Fabric;
import dev.gatun.solver.diagnosis.layer.MpiLayer;
import dev.gatun.solver.diagnosis.layer.NcclLayer;
import java.util.List;
import java.util.Optional;

/** The layer that MPI or NCCL was told to use, or chose, does not work here. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, isOutside = true, tested = "real hardware", text = """
        An MCA setting names a component that is missing or finds no hardware: `A requested component was not found`,
        `PML ucx cannot be selected`. Likewise `NCCL_NET`: `Failed to initialize any NET plugin`.
        """)
@Examples("""
        log [node1:42] PML ucx cannot be selected -> error | finds nothing to run on | pml_ucx_tls=any
        ethernet; nccl IB; failed; env.NCCL_NET='IB' -> error | no active RDMA port | unset NCCL_NET
        nccl IB; failed; env.NCCL_NET='IB' -> quiet
        log [node1:42] select: component ucx selected -> quiet
        """)
public final class LayerUnavailable extends Fault {

    public LayerUnavailable() {
        super("layer-unavailable", Need.LINE);
    }

    /** PyTorch reports this as invalid usage, and no more. */
    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.fails() && job.uses(Linking.Use.NCCL) ? job.ranks() : List.<RankFacts>of()) {
            rank.variable(NcclLayer.NETWORK)
                    .filter(name ->
                            name.equalsIgnoreCase("IB") && Fabric.of(rank).isEmpty())
                    .ifPresent(name -> found.add(
                            ERROR,
                            rank,
                            NcclLayer.NETWORK + "=" + name
                                    + " leaves NCCL no other network, and the node has no active RDMA port",
                            Fix.unset(NcclLayer.NETWORK)));
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.sequel(
                        "an Open MPI setting names a component that this install lacks or cannot load",
                        Fix.manual(
                                "ompi_info | grep MCA",
                                "lists those that it has; then correct or unset the OMPI_MCA_ variable or --mca option"),
                        "A requested component was not found, or was unable to be opened"),
                Symptom.error(
                        "the message layer that Open MPI was told to use finds nothing to run on",
                        Fix.of(MpiLayer.ANY_CARD)
                                .noting(
                                        "for UCX with no Mellanox card; on EFA, Slingshot or Omni-Path, unset OMPI_MCA_pml"),
                        "No components were able to be opened in the",
                        "PML *cannot be selected"),
                Symptom.warning(
                        "Open MPI's old openib transport cannot use the card",
                        Fix.set(ComponentList.BTL, "^openib").noting("UCX drives such cards"),
                        "There was an error initializing an OpenFabrics device",
                        "No OpenFabrics connection schemes reported that they were able to be",
                        "By default, for Open MPI 4.0 and later, infiniband ports on a device"),
                Symptom.note(
                        "Open MPI has a plug-in whose library is missing",
                        Fix.set("OMPI_MCA_mca_base_component_show_load_errors", "0")
                                .noting("unless the job needs it"),
                        "mca_base_component_repository_open: unable to open"));
    }

    @Override
    public List<Remedy> remedies(Evidence job, List<Found> own) {
        Optional<String> forced = job.setting(ComponentList.PML)
                .filter(pml -> pml.value().equals("ucx"))
                .map(Conditions.Setting::quote);
        if (forced.isEmpty() || !MpiLayer.mayBeOpenMpi(job)) {
            return List.of();
        }
        return List.of(Fabric.of(job)
                .filter(fabric -> !fabric.suitsUcx())
                .map(fabric -> Remedy.of(
                        forced.get() + ", but " + fabric.label + " is driven by libfabric", MpiLayer.on(fabric, true)))
                .orElse(Remedy.of(
                        forced.get() + ", but Open MPI takes UCX only for the cards on its list", MpiLayer.ANY_CARD)));
    }
}
