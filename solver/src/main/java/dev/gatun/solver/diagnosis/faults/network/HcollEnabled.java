package dev.gatun.solver.diagnosis.faults.network;

import static dev.gatun.solver.diagnosis.evidence.Severity.NOTE;

import com.google.auto.service.AutoService;
import dev.gatun.solver.diagnosis.evidence.Evidence;
import dev.gatun.solver.diagnosis.evidence.RankFacts;
import dev.gatun.solver.diagnosis.evidence.Symptom;
import dev.gatun.solver.diagnosis.faults.About;
import dev.gatun.solver.diagnosis.faults.Examples;
import dev.gatun.solver.diagnosis.faults.Fault;
import dev.gatun.solver.diagnosis.faults.Findings;
import dev.gatun.solver.diagnosis.faults.Need;
import dev.gatun.solver.diagnosis.fix.Fix;
import dev.gatun.solver.diagnosis.layer.ComponentList;
import java.util.List;

/** libhcoll may hang a collective. */
@AutoService(Fault.class)
@About(topic = About.Topic.NETWORK, tested = "written facts only", text = """
        libhcoll is loaded, a known cause of collectives that hang with no message. Set
        `OMPI_MCA_coll_hcoll_enable=0`.
        """)
@Examples("""
        mpi.libraries=['libuct_cuda', 'libuct_ib', 'libhcoll'] -> note | libhcoll | coll_hcoll_enable=0
        mpi.libraries=['libhcoll']; env.OMPI_MCA_coll_hcoll_enable='0' -> quiet
        """)
public final class HcollEnabled extends Fault {

    private static final String SWITCH = "OMPI_MCA_coll_hcoll_enable";

    public HcollEnabled() {
        super("hcoll-enabled", Need.MPI, Need.PEERS);
    }

    @Override
    public void check(Evidence job, Findings found) {
        for (RankFacts rank : job.ranks()) {
            if (rank.hasLoaded("libhcoll")
                    && !rank.variable(SWITCH).orElse("").matches("0|false")
                    && !ComponentList.of(rank, "OMPI_MCA_coll").excludes("hcoll")) {
                found.add(
                        NOTE,
                        rank,
                        "libhcoll is loaded and not switched off; it is a known cause of collectives that hang",
                        Fix.set(SWITCH, "0"));
            }
        }
    }

    @Override
    public List<Symptom> symptoms() {
        return List.of(
                Symptom.warning("libhcoll cannot use the network", Fix.set(SWITCH, "0"), "Hcol library init failed"));
    }
}
